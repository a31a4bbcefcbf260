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
    <scala.line>2.12</scala.line>
    <spark.line>3.5</spark.line>
    <spark.version>3.5.5</spark.version>
    <hudi.version>1.0.2</hudi.version>
    <unsupported.release>Hudi ${hudi.version}</unsupported.release>
  </properties>

  <build>
    <plugins>
      <plugin>
        <!-- For a second JVM, which takes turns with this one on a table. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-test-resources</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.hudi</groupId>
                  <artifactId>hudi-spark3.5-bundle_2.12</artifactId>
                  <version>1.2.0</version>
                  <destFileName>hudi-1.2.0.jar</destFileName>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <build>default${spark.suffix}${hudi.suffix}</build>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
