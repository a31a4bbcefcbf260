<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hudidataframe</groupId>
    <artifactId>hudi-spark-dataframe-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>benchmarks</artifactId>
  <name>benchmarks</name>

  <dependencies>
    <dependency>
      <groupId>dev.hudidataframe</groupId>
      <artifactId>hudi-spark-dataframe_2.12</artifactId>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_2.12</artifactId>
      <version>3.3.3</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-3.5_2.12</artifactId>
      <version>1.12.0</version>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.2</version>
    </dependency>
  </dependencies>
</project>
