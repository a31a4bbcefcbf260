<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hudidataframe</groupId>
    <artifactId>other-versions</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>on-hudi-1.0</artifactId>

  <properties>
    <hudi.version>1.0.2</hudi.version>
    <unsupported.release>Hudi ${hudi.version}</unsupported.release>
  </properties>
</project>
