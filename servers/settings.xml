<?xml version="1.0" encoding="UTF-8"?>
<!-- NiFi's POMs name further repositories. With `mvn -gs servers/settings.xml` none can be asked. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.2.0">
  <mirrors>
    <mirror>
      <id>central-only</id>
      <mirrorOf>*,!central</mirrorOf>
      <url>file:blocked</url>
      <blocked>true</blocked>
    </mirror>
  </mirrors>
</settings>
