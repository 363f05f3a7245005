feedName: Users
category: Web Site
description: Sign-ups from the web site
tier: bronze
source:
  filter: '.*\.csv'
schedule:
  schedulingPeriod: 1 sec
