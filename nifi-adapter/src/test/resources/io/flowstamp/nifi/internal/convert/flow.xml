<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<flowController encoding-version="1.4">
  <maxTimerDrivenThreadCount>10</maxTimerDrivenThreadCount>
  <maxEventDrivenThreadCount>1</maxEventDrivenThreadCount>
  <registries/>
  <parameterContexts>
    <parameterContext>
      <id>c1</id><name>Shop</name><description/>
      <inheritedParameterContextId>c2</inheritedParameterContextId>
      <parameter><name>key</name><description/><sensitive>true</sensitive><provided>false</provided><value>enc{0a1b}</value></parameter>
    </parameterContext>
    <parameterContext>
      <id>c2</id><name>Base</name>
      <parameter><name>host</name><sensitive>false</sensitive><value>db</value></parameter>
    </parameterContext>
  </parameterContexts>
  <rootGroup>
    <id>root</id><name>NiFi Flow</name><position x="0.0" y="0.0"/><comment>All of it</comment>
    <processor>
      <id>query</id><name>Query</name><position x="10.5" y="-20.0"/>
      <styles><style name="background-color">#fff</style></styles>
      <comment/>
      <class>org.apache.nifi.processors.standard.ExecuteSQL</class>
      <bundle><group>org.apache.nifi</group><artifact>nifi-standard-nar</artifact><version>1.18.0</version></bundle>
      <maxConcurrentTasks>3</maxConcurrentTasks>
      <schedulingPeriod>0 0 12 ? * 2-6 *</schedulingPeriod>
      <penalizationPeriod>7 sec</penalizationPeriod><yieldPeriod>2 sec</yieldPeriod>
      <bulletinLevel>WARN</bulletinLevel><lossTolerant>false</lossTolerant>
      <scheduledState>RUNNING</scheduledState><schedulingStrategy>CRON_DRIVEN</schedulingStrategy>
      <executionNode>ALL</executionNode><runDurationNanos>25000000</runDurationNanos>
      <property><name>Database Connection Pooling Service</name><value>pool</value></property>
      <property><name>SQL select query</name>
        <value>select * from ${table}</value></property>
      <property><name>sql-pre-query</name></property>
      <autoTerminatedRelationship>failure</autoTerminatedRelationship>
    </processor>
    <label><id>note</id><position x="1.0" y="2.0"/><size height="30.0" width="40.0"/><styles/><value>Café</value></label>
    <processGroup>
      <id>send</id><name>Send</name><position x="0.0" y="300.0"/>
      <inputPort><id>in</id><name>In</name><position x="0.0" y="0.0"/><comments/><scheduledState>DISABLED</scheduledState></inputPort>
      <remoteProcessGroup>
        <id>remote</id><name>Far away</name><position x="0.0" y="0.0"/>
        <url>http://127.0.0.1:1/nifi</url><urls>http://127.0.0.1:1/nifi</urls><timeout>9 sec</timeout><transmitting>true</transmitting>
        <inputPort><id>far</id><name>Far</name><position x="0.0" y="0.0"/><targetId>there</targetId><maxConcurrentTasks>2</maxConcurrentTasks><batchCount>5</batchCount></inputPort>
      </remoteProcessGroup>
      <connection>
        <id>out</id><name/><bendPoints/>
        <sourceId>in</sourceId><sourceGroupId>send</sourceGroupId><sourceType>INPUT_PORT</sourceType>
        <destinationId>far</destinationId><destinationGroupId>remote</destinationGroupId><destinationType>REMOTE_INPUT_PORT</destinationType>
        <relationship/>
      </connection>
      <parameterContextId>c1</parameterContextId>
    </processGroup>
    <connection>
      <id>rows</id><name/><bendPoints><bendPoint x="1.0" y="2.0"/></bendPoints><labelIndex>1</labelIndex><zIndex>4</zIndex>
      <sourceId>query</sourceId><sourceGroupId>root</sourceGroupId><sourceType>PROCESSOR</sourceType>
      <destinationId>in</destinationId><destinationGroupId>send</destinationGroupId><destinationType>INPUT_PORT</destinationType>
      <relationship>success</relationship>
      <maxWorkQueueSize>7</maxWorkQueueSize><maxWorkQueueDataSize>2 MB</maxWorkQueueDataSize>
      <queuePrioritizerClass>org.apache.nifi.prioritizer.FirstInFirstOutPrioritizer</queuePrioritizerClass>
    </connection>
    <controllerService>
      <id>pool</id><name>Pool</name><class>org.apache.nifi.dbcp.DBCPConnectionPool</class>
      <bundle><group>org.apache.nifi</group><artifact>nifi-dbcp-service-nar</artifact><version>1.18.0</version></bundle>
      <enabled>true</enabled>
      <property><name>Password</name><value>enc{2c3d}</value></property>
    </controllerService>
    <variable name="table" value="orders"/>
  </rootGroup>
  <controllerServices/>
  <reportingTasks><reportingTask><id>task</id><name>Disk</name><class>a.Task</class></reportingTask></reportingTasks>
</flowController>
