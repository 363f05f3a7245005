<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<template encoding-version="1.3">
  <description>One of each kind of component.</description>
  <name>Orders</name>
  <snippet>
    <controllerServices>
      <id>pool</id><name>Pool</name><state>ENABLED</state>
      <type>org.apache.nifi.dbcp.DBCPConnectionPool</type>
      <properties><entry><key>Password</key></entry></properties>
    </controllerServices>
    <processors>
      <id>query</id><name>Query</name><state>RUNNING</state>
      <type>org.apache.nifi.processors.standard.ExecuteSQL</type>
      <position><x>10.5</x><y>-20</y></position>
      <config>
        <schedulingStrategy>CRON_DRIVEN</schedulingStrategy>
        <schedulingPeriod>0 0 12 ? * 2-6 *</schedulingPeriod>
        <retryCount>3</retryCount>
        <properties>
          <entry><key>Database Connection Pooling Service</key><value>pool</value></entry>
          <entry><key>SQL select query</key><value>select ${metadata.systemFeedName} where a &lt; 1</value></entry>
        </properties>
      </config>
      <relationships><name>failure</name><autoTerminate>true</autoTerminate><retry>true</retry></relationships>
      <relationships><name>success</name><autoTerminate>false</autoTerminate></relationships>
    </processors>
    <processGroups>
      <id>send</id><name>Send</name>
      <flowfileConcurrency>SINGLE_FLOWFILE_PER_NODE</flowfileConcurrency>
      <variables><entry><key>desk</key><value>${config.desk}</value></entry></variables>
      <contents>
        <inputPorts><id>in</id><name>In</name><state>RUNNING</state></inputPorts>
        <outputPorts><id>out</id><name>Out</name><state>DISABLED</state></outputPorts>
        <processors>
          <id>tag</id><name>Tag</name><state>DISABLED</state>
          <type>org.apache.nifi.processors.attributes.UpdateAttribute</type>
          <config>
            <schedulingStrategy>PRIMARY_NODE_ONLY</schedulingStrategy>
            <annotationData>&lt;value&gt;${desk}&lt;/value&gt;</annotationData>
            <properties><entry><key>token</key><value>${desk}</value></entry></properties>
          </config>
        </processors>
        <remoteProcessGroups>
          <id>remote</id><targetUri>http://127.0.0.1:18600/nifi</targetUri>
          <contents>
            <inputPorts>
              <id>far</id><name>Far</name><useCompression>true</useCompression>
              <batchSettings><count>5</count></batchSettings>
            </inputPorts>
          </contents>
        </remoteProcessGroups>
        <connections>
          <id>away</id>
          <source><id>in</id><groupId>send</groupId><type>INPUT_PORT</type></source>
          <destination><id>far</id><groupId>remote</groupId><type>REMOTE_INPUT_PORT</type></destination>
        </connections>
      </contents>
    </processGroups>
    <funnels><id>funnel</id></funnels>
    <labels>
      <id>note</id><label>Café</label><width>100</width><height>50</height>
      <style><entry><key>font-size</key><value>18px</value></entry></style>
    </labels>
    <connections>
      <id>rows</id><name>Rows</name>
      <source><id>query</id><groupId>gone</groupId><type>PROCESSOR</type></source>
      <destination><id>in</id><groupId>send</groupId><type>INPUT_PORT</type></destination>
      <selectedRelationships>success</selectedRelationships>
      <backPressureObjectThreshold>7</backPressureObjectThreshold>
      <backPressureDataSizeThreshold>2 MB</backPressureDataSizeThreshold>
      <flowFileExpiration>1 min</flowFileExpiration>
      <loadBalanceStrategy>PARTITION_BY_ATTRIBUTE</loadBalanceStrategy>
      <loadBalancePartitionAttribute>shop</loadBalancePartitionAttribute>
      <bends><x>1</x><y>2</y></bends><zIndex>4</zIndex>
    </connections>
  </snippet>
</template>
