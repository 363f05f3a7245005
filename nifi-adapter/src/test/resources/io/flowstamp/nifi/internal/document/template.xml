<?xml version="1.0" encoding="UTF-8"?>
<template>
 <description>All of it</description>
 <name>Ingest</name>
 <snippet>
  <connections>
   <id>c1</id>
   <backPressureDataSizeThreshold>1 GB</backPressureDataSizeThreshold>
   <backPressureObjectThreshold>10000</backPressureObjectThreshold>
   <flowFileExpiration>0 sec</flowFileExpiration>
   <loadBalanceStrategy>ROUND_ROBIN</loadBalanceStrategy>
   <name>backlog</name>
   <prioritizers>org.apache.nifi.prioritizer.FirstInFirstOutPrioritizer</prioritizers>
   <selectedRelationships>big</selectedRelationships>
   <source>
    <groupId>top</groupId>
    <id>p1</id>
    <type>PROCESSOR</type>
   </source>
   <destination>
    <groupId>top</groupId>
    <id>p2</id>
    <type>PROCESSOR</type>
   </destination>
  </connections>
  <connections>
   <id>c2</id>
   <backPressureDataSizeThreshold>1 GB</backPressureDataSizeThreshold>
   <backPressureObjectThreshold>10000</backPressureObjectThreshold>
   <flowFileExpiration>0 sec</flowFileExpiration>
   <loadBalanceStrategy>ROUND_ROBIN</loadBalanceStrategy>
   <name></name>
   <prioritizers>org.apache.nifi.prioritizer.FirstInFirstOutPrioritizer</prioritizers>
   <selectedRelationships>big</selectedRelationships>
   <source>
    <groupId>top</groupId>
    <id>p1</id>
    <type>PROCESSOR</type>
   </source>
   <destination>
    <groupId>top</groupId>
    <id>p3</id>
    <type>PROCESSOR</type>
   </destination>
  </connections>
  <connections>
   <id>c3</id>
   <backPressureDataSizeThreshold>1 GB</backPressureDataSizeThreshold>
   <backPressureObjectThreshold>10000</backPressureObjectThreshold>
   <flowFileExpiration>0 sec</flowFileExpiration>
   <loadBalanceStrategy>ROUND_ROBIN</loadBalanceStrategy>
   <name></name>
   <prioritizers>org.apache.nifi.prioritizer.FirstInFirstOutPrioritizer</prioritizers>
   <selectedRelationships>success</selectedRelationships>
   <source>
    <groupId>top</groupId>
    <id>p2</id>
    <type>PROCESSOR</type>
   </source>
   <destination>
    <groupId>g1</groupId>
    <id>i1</id>
    <type>INPUT_PORT</type>
   </destination>
  </connections>
  <controllerServices>
   <id>s1</id>
   <name>CSV</name>
   <properties>
    <entry>
     <key>Charset</key>
     <value>UTF-8</value>
    </entry>
   </properties>
   <state>ENABLED</state>
   <type>org.apache.nifi.csv.CSVReader</type>
  </controllerServices>
  <labels>
   <id>l1</id>
   <label>A note</label>
  </labels>
  <processGroups>
   <id>g1</id>
   <contents>
    <inputPorts>
     <id>i1</id>
     <name>In</name>
    </inputPorts>
   </contents>
   <name>Archive</name>
   <variables>
    <entry>
     <key>root</key>
     <value>/data</value>
    </entry>
   </variables>
  </processGroups>
  <processors>
   <id>p1</id>
   <position>
    <x>1.5</x>
    <y>2.5</y>
   </position>
   <bundle>
    <group>org.apache.nifi</group>
    <artifact>nifi-standard-nar</artifact>
    <version>1.28.1</version>
   </bundle>
   <config>
    <bulletinLevel>WARN</bulletinLevel>
    <comments>About Route</comments>
    <concurrentlySchedulableTaskCount>2</concurrentlySchedulableTaskCount>
    <descriptors>
     <entry>
      <key>big</key>
      <value>
       <name>big</name>
      </value>
     </entry>
     <entry>
      <key>Reader</key>
      <value>
       <name>Reader</name>
       <identifiesControllerService>a.Reader</identifiesControllerService>
      </value>
     </entry>
    </descriptors>
    <executionNode>ALL</executionNode>
    <penaltyDuration>30 sec</penaltyDuration>
    <properties>
     <entry>
      <key>big</key>
      <value>${fileSize:gt(9)}</value>
     </entry>
     <entry>
      <key>Reader</key>
      <value>s1</value>
     </entry>
    </properties>
    <runDurationMillis>25</runDurationMillis>
    <schedulingPeriod>5 sec</schedulingPeriod>
    <schedulingStrategy>TIMER_DRIVEN</schedulingStrategy>
    <yieldDuration>1 sec</yieldDuration>
   </config>
   <name>Route</name>
   <relationships>
    <autoTerminate>true</autoTerminate>
    <name>unmatched</name>
   </relationships>
   <relationships>
    <autoTerminate>false</autoTerminate>
    <name>big</name>
   </relationships>
   <state>STOPPED</state>
   <type>org.apache.nifi.processors.standard.RouteOnAttribute</type>
  </processors>
  <processors>
   <id>p2</id>
   <position>
    <x>1.5</x>
    <y>2.5</y>
   </position>
   <bundle>
    <group>org.apache.nifi</group>
    <artifact>nifi-standard-nar</artifact>
    <version>1.28.1</version>
   </bundle>
   <config>
    <annotationData>&lt;criteria&gt;&lt;flowFilePolicy&gt;USE_ORIGINAL&lt;/flowFilePolicy&gt;&lt;rules&gt;&lt;id&gt;r1&lt;/id&gt;&lt;name&gt;Big&lt;/name&gt;&lt;conditions&gt;&lt;expression&gt;${fileSize:gt(9)}&lt;/expression&gt;&lt;/conditions&gt;&lt;actions&gt;&lt;attribute&gt;lane&lt;/attribute&gt;&lt;value&gt;slow&lt;/value&gt;&lt;/actions&gt;&lt;/rules&gt;&lt;/criteria&gt;</annotationData>
    <bulletinLevel>WARN</bulletinLevel>
    <comments>About Tag</comments>
    <concurrentlySchedulableTaskCount>2</concurrentlySchedulableTaskCount>
    <descriptors>
     <entry>
      <key>owner</key>
      <value>
       <name>owner</name>
      </value>
     </entry>
    </descriptors>
    <executionNode>ALL</executionNode>
    <penaltyDuration>30 sec</penaltyDuration>
    <properties>
     <entry>
      <key>owner</key>
      <value>data</value>
     </entry>
    </properties>
    <runDurationMillis>25</runDurationMillis>
    <schedulingPeriod>5 sec</schedulingPeriod>
    <schedulingStrategy>TIMER_DRIVEN</schedulingStrategy>
    <yieldDuration>1 sec</yieldDuration>
   </config>
   <name>Tag</name>
   <relationships>
    <autoTerminate>true</autoTerminate>
    <name>success</name>
   </relationships>
   <state>STOPPED</state>
   <type>org.apache.nifi.processors.attributes.UpdateAttribute</type>
  </processors>
  <processors>
   <id>p3</id>
   <position>
    <x>1.5</x>
    <y>2.5</y>
   </position>
   <bundle>
    <group>org.apache.nifi</group>
    <artifact>nifi-standard-nar</artifact>
    <version>1.28.1</version>
   </bundle>
   <config>
    <bulletinLevel>WARN</bulletinLevel>
    <comments>About Audit</comments>
    <concurrentlySchedulableTaskCount>2</concurrentlySchedulableTaskCount>
    <descriptors>
     <entry>
      <key>Log Level</key>
      <value>
       <name>Log Level</name>
      </value>
     </entry>
    </descriptors>
    <executionNode>ALL</executionNode>
    <penaltyDuration>30 sec</penaltyDuration>
    <properties>
     <entry>
      <key>Log Level</key>
      <value>info</value>
     </entry>
    </properties>
    <runDurationMillis>25</runDurationMillis>
    <schedulingPeriod>5 sec</schedulingPeriod>
    <schedulingStrategy>TIMER_DRIVEN</schedulingStrategy>
    <yieldDuration>1 sec</yieldDuration>
   </config>
   <name>Audit</name>
   <relationships>
    <autoTerminate>true</autoTerminate>
    <name>success</name>
   </relationships>
   <state>STOPPED</state>
   <type>org.apache.nifi.processors.standard.LogAttribute</type>
  </processors>
  <remoteProcessGroups>
   <id>r1</id>
   <communicationsTimeout>30 sec</communicationsTimeout>
   <name>Site</name>
   <proxyPort>8080</proxyPort>
   <targetUri>https://dev.example/nifi</targetUri>
   <targetUris>https://dev.example/nifi</targetUris>
   <transportProtocol>HTTP</transportProtocol>
  </remoteProcessGroups>
 </snippet>
</template>
