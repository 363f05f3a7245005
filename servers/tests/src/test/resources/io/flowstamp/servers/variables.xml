<?xml version="1.0" encoding="UTF-8"?>
<template encoding-version="1.3">
  <name>Variables</name>
  <snippet>
    <processGroups>
      <id>outer</id><name>Outer</name>
      <variables>
        <entry><key>awkward text</key><value>a'"\ $$ ${x} #{p} }</value></entry>
        <entry><key>level</key><value>outer</value></entry>
        <entry><key>filename</key><value>loses to the attribute</value></entry>
      </variables>
      <contents>
        <processors>
          <id>make</id><name>Make</name><state>RUNNING</state>
          <type>org.apache.nifi.processors.standard.GenerateFlowFile</type>
          <config>
            <schedulingStrategy>CRON_DRIVEN</schedulingStrategy>
            <schedulingPeriod>0/1 * * ? * 2-1 *</schedulingPeriod>
            <properties>
              <entry><key>generate-ff-custom-text</key><value>$1 ${'awkward text'}</value></entry>
              <entry><key>filename</key><value>attribute</value></entry>
              <entry><key>token</key><value>${level}</value></entry>
            </properties>
          </config>
        </processors>
        <processGroups>
          <id>inner</id><name>Inner</name>
          <variables><entry><key>level</key><value>inner</value></entry></variables>
          <contents>
            <inputPorts><id>in</id><name>In</name></inputPorts>
            <processors>
              <id>add</id><name>Add</name>
              <type>org.apache.nifi.processors.standard.ReplaceText</type>
              <config>
                <schedulingStrategy>EVENT_DRIVEN</schedulingStrategy>
                <concurrentlySchedulableTaskCount>0</concurrentlySchedulableTaskCount>
                <properties>
                  <entry><key>Replacement Strategy</key><value>Append</value></entry>
                  <entry><key>Evaluation Mode</key><value>Entire text</value></entry>
                  <entry>
                    <key>Replacement Value</key>
                    <value>|${level:toUpper()}|${filename:append("-${'awkward text':length()}")}</value>
                  </entry>
                </properties>
              </config>
              <relationships><name>failure</name><autoTerminate>true</autoTerminate></relationships>
            </processors>
            <funnels><id>end</id></funnels>
            <connections>
              <id>entering</id>
              <source><id>in</id></source><destination><id>add</id></destination>
            </connections>
            <connections>
              <id>done</id><name>done</name><selectedRelationships>success</selectedRelationships>
              <source><id>add</id></source><destination><id>end</id></destination>
            </connections>
          </contents>
        </processGroups>
        <connections>
          <id>made</id><selectedRelationships>success</selectedRelationships>
          <source><id>make</id></source><destination><id>in</id></destination>
        </connections>
      </contents>
    </processGroups>
  </snippet>
</template>
