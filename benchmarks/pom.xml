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
      <artifactId>${jar.artifact}</artifactId>
      <version>${project.version}</version>
      <classifier>${jar.classifier}</classifier>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_${scala.line}</artifactId>
      <version>${delta.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-${spark.line}_${scala.line}</artifactId>
      <version>1.12.0</version>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.2</version>
    </dependency>
  </dependencies>
</project>
