<?xml version="1.0" encoding="UTF-8"?>
<flowController>
 <maxTimerDrivenThreadCount>10</maxTimerDrivenThreadCount>
 <parameterContexts>
  <parameterContext>
   <id>x1</id>
   <name>Main</name>
   <description>Values</description>
   <inheritedParameterContextId>x2</inheritedParameterContextId>
   <parameter>
    <name>dir</name>
    <sensitive>false</sensitive>
    <value>/dev</value>
   </parameter>
   <parameter>
    <name>unset</name>
    <sensitive>false</sensitive>
   </parameter>
  </parameterContext>
  <parameterContext>
   <id>x2</id>
   <name>Base</name>
  </parameterContext>
 </parameterContexts>
 <rootGroup>
  <id>top</id>
  <name>Ingest</name>
  <comment>All of it</comment>
  <processor>
   <id>p1</id>
   <name>Route</name>
   <position x="1.5" y="2.5"/>
   <comment>About Route</comment>
   <class>org.apache.nifi.processors.standard.RouteOnAttribute</class>
   <bundle>
    <group>org.apache.nifi</group>
    <artifact>nifi-standard-nar</artifact>
    <version>1.28.1</version>
   </bundle>
   <maxConcurrentTasks>2</maxConcurrentTasks>
   <schedulingPeriod>5 sec</schedulingPeriod>
   <penalizationPeriod>30 sec</penalizationPeriod>
   <yieldPeriod>1 sec</yieldPeriod>
   <bulletinLevel>WARN</bulletinLevel>
   <lossTolerant>false</lossTolerant>
   <scheduledState>STOPPED</scheduledState>
   <schedulingStrategy>TIMER_DRIVEN</schedulingStrategy>
   <runDurationNanos>25000000</runDurationNanos>
   <property>
    <name>big</name>
    <value>${fileSize:gt(9)}</value>
   </property>
   <property>
    <name>Reader</name>
    <value>s1</value>
   </property>
   <autoTerminatedRelationship>unmatched</autoTerminatedRelationship>
  </processor>
  <processor>
   <id>p2</id>
   <name>Tag</name>
   <position x="1.5" y="2.5"/>
   <comment>About Tag</comment>
   <class>org.apache.nifi.processors.attributes.UpdateAttribute</class>
   <bundle>
    <group>org.apache.nifi</group>
    <artifact>nifi-standard-nar</artifact>
    <version>1.28.1</version>
   </bundle>
   <maxConcurrentTasks>2</maxConcurrentTasks>
   <schedulingPeriod>5 sec</schedulingPeriod>
   <penalizationPeriod>30 sec</penalizationPeriod>
   <yieldPeriod>1 sec</yieldPeriod>
   <bulletinLevel>WARN</bulletinLevel>
   <lossTolerant>false</lossTolerant>
   <scheduledState>STOPPED</scheduledState>
   <schedulingStrategy>TIMER_DRIVEN</schedulingStrategy>
   <runDurationNanos>25000000</runDurationNanos>
   <property>
    <name>owner</name>
    <value>data</value>
   </property>
   <annotationData>&lt;criteria&gt;&lt;flowFilePolicy&gt;USE_ORIGINAL&lt;/flowFilePolicy&gt;&lt;rules&gt;&lt;id&gt;r1&lt;/id&gt;&lt;name&gt;Big&lt;/name&gt;&lt;conditions&gt;&lt;expression&gt;${fileSize:gt(9)}&lt;/expression&gt;&lt;/conditions&gt;&lt;actions&gt;&lt;attribute&gt;lane&lt;/attribute&gt;&lt;value&gt;slow&lt;/value&gt;&lt;/actions&gt;&lt;/rules&gt;&lt;/criteria&gt;</annotationData>
   <autoTerminatedRelationship>success</autoTerminatedRelationship>
  </processor>
  <processor>
   <id>p3</id>
   <name>Audit</name>
   <position x="1.5" y="2.5"/>
   <comment>About Audit</comment>
   <class>org.apache.nifi.processors.standard.LogAttribute</class>
   <bundle>
    <group>org.apache.nifi</group>
    <artifact>nifi-standard-nar</artifact>
    <version>1.28.1</version>
   </bundle>
   <maxConcurrentTasks>2</maxConcurrentTasks>
   <schedulingPeriod>5 sec</schedulingPeriod>
   <penalizationPeriod>30 sec</penalizationPeriod>
   <yieldPeriod>1 sec</yieldPeriod>
   <bulletinLevel>WARN</bulletinLevel>
   <lossTolerant>false</lossTolerant>
   <scheduledState>STOPPED</scheduledState>
   <schedulingStrategy>TIMER_DRIVEN</schedulingStrategy>
   <runDurationNanos>25000000</runDurationNanos>
   <property>
    <name>Log Level</name>
    <value>info</value>
   </property>
   <autoTerminatedRelationship>success</autoTerminatedRelationship>
  </processor>
  <label>
   <id>l1</id>
   <value>A note</value>
  </label>
  <processGroup>
   <id>g1</id>
   <name>Archive</name>
   <inputPort>
    <id>i1</id>
    <name>In</name>
   </inputPort>
  </processGroup>
  <remoteProcessGroup>
   <id>r1</id>
   <name>Site</name>
   <url>https://dev.example/nifi</url>
   <urls>https://dev.example/nifi</urls>
   <timeout>30 sec</timeout>
  </remoteProcessGroup>
  <connection>
   <id>c1</id>
   <name>backlog</name>
   <sourceId>p1</sourceId>
   <sourceGroupId>top</sourceGroupId>
   <sourceType>PROCESSOR</sourceType>
   <destinationId>p2</destinationId>
   <destinationGroupId>top</destinationGroupId>
   <destinationType>PROCESSOR</destinationType>
   <relationship>big</relationship>
   <maxWorkQueueSize>10000</maxWorkQueueSize>
   <maxWorkQueueDataSize>1 GB</maxWorkQueueDataSize>
   <flowFileExpiration>0 sec</flowFileExpiration>
   <loadBalanceStrategy>ROUND_ROBIN</loadBalanceStrategy>
  </connection>
  <connection>
   <id>c2</id>
   <name></name>
   <sourceId>p1</sourceId>
   <sourceGroupId>top</sourceGroupId>
   <sourceType>PROCESSOR</sourceType>
   <destinationId>p3</destinationId>
   <destinationGroupId>top</destinationGroupId>
   <destinationType>PROCESSOR</destinationType>
   <relationship>big</relationship>
   <maxWorkQueueSize>10000</maxWorkQueueSize>
   <maxWorkQueueDataSize>1 GB</maxWorkQueueDataSize>
   <flowFileExpiration>0 sec</flowFileExpiration>
   <loadBalanceStrategy>ROUND_ROBIN</loadBalanceStrategy>
  </connection>
  <connection>
   <id>c3</id>
   <name></name>
   <sourceId>p2</sourceId>
   <sourceGroupId>top</sourceGroupId>
   <sourceType>PROCESSOR</sourceType>
   <destinationId>i1</destinationId>
   <destinationGroupId>g1</destinationGroupId>
   <destinationType>INPUT_PORT</destinationType>
   <relationship>success</relationship>
   <maxWorkQueueSize>10000</maxWorkQueueSize>
   <maxWorkQueueDataSize>1 GB</maxWorkQueueDataSize>
   <flowFileExpiration>0 sec</flowFileExpiration>
   <loadBalanceStrategy>ROUND_ROBIN</loadBalanceStrategy>
  </connection>
  <controllerService>
   <id>s1</id>
   <name>CSV</name>
   <class>org.apache.nifi.csv.CSVReader</class>
   <enabled>true</enabled>
   <property>
    <name>Charset</name>
    <value>UTF-8</value>
   </property>
   <property>
    <name>Login</name>
    <value>enc{00aa11bb}</value>
   </property>
  </controllerService>
  <template>
   <name>Stored</name>
   <snippet>
    <processors>
     <name>${config.later}</name>
    </processors>
   </snippet>
  </template>
  <variable name="root" value="/data"/>
  <parameterContextId>x1</parameterContextId>
 </rootGroup>
 <reportingTasks>
  <reportingTask>
   <id>t1</id>
   <name>Watch</name>
   <class>org.apache.nifi.controller.MonitorDiskUsage</class>
   <schedulingPeriod>1 min</schedulingPeriod>
   <scheduledState>STOPPED</scheduledState>
   <schedulingStrategy>TIMER_DRIVEN</schedulingStrategy>
   <property>
    <name>Threshold</name>
    <value>80%</value>
   </property>
  </reportingTask>
 </reportingTasks>
</flowController>
