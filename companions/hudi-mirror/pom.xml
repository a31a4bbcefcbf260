<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hudidataframe</groupId>
    <artifactId>hudi-spark-dataframe-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <!-- Maven warns of the expression. The installed pom has its value. -->
  <artifactId>hudi-mirror_${scala.line}</artifactId>
  <name>hudi-mirror</name>
  <description>Keeps Iceberg and Delta metadata over the files of a Hudi table. Not an Apache project.</description>

  <properties>
    <relocated>org.apache.hudi.dataframe.mirror.shaded</relocated>
  </properties>

  <dependencies>
    <dependency>
      <!-- The jar takes Iceberg's core from here, where its Avro and Jackson are already apart from Spark's.
           The tests use the whole of it, as a user's job would. -->
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-${spark.line}_${scala.line}</artifactId>
      <version>1.12.0</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.hudidataframe</groupId>
      <artifactId>${jar.artifact}</artifactId>
      <version>${project.version}</version>
      <classifier>${jar.classifier}</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_${scala.line}</artifactId>
      <version>${delta.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>3.50.3.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}-${project.version}${hudi.suffix}</finalName>
    <plugins>
      <plugin>
        <!-- The jar is made before the tests, which run against it. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>process-classes</phase>
            <configuration>
              <!-- Otherwise a second build would relocate the first one's result. -->
              <forceCreation>true</forceCreation>
              <archive>
                <addMavenDescriptor>false</addMavenDescriptor>
                <manifest>
                  <mainClass>org.apache.hudi.dataframe.mirror.Mirror</mainClass>
                </manifest>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>org.apache.iceberg:*</artifact>
                  <includes>
                    <include>LICENSE</include>
                    <include>NOTICE</include>
                    <include>iceberg-build.properties</include>
                    <include>dev/failsafe/**</include>
                    <include>org/apache/iceberg/**</include>
                    <include>org/publicsuffix/**</include>
                  </includes>
                  <!-- What reads and writes rows, and the clients of clouds. -->
                  <excludes>
                    <exclude>org/apache/iceberg/actions/**</exclude>
                    <exclude>org/apache/iceberg/aliyun/**</exclude>
                    <exclude>org/apache/iceberg/arrow/**</exclude>
                    <exclude>org/apache/iceberg/aws/**</exclude>
                    <exclude>org/apache/iceberg/azure/**</exclude>
                    <exclude>org/apache/iceberg/gcp/**</exclude>
                    <exclude>org/apache/iceberg/nessie/**</exclude>
                    <exclude>org/apache/iceberg/orc/**</exclude>
                    <exclude>org/apache/iceberg/parquet/**</exclude>
                    <exclude>org/apache/iceberg/snowflake/**</exclude>
                    <exclude>org/apache/iceberg/spark/**</exclude>
                    <exclude>org/apache/iceberg/shaded/com/google/**</exclude>
                    <exclude>org/apache/iceberg/shaded/io/netty/**</exclude>
                    <exclude>org/apache/iceberg/shaded/org/apache/arrow/**</exclude>
                    <exclude>org/apache/iceberg/shaded/org/apache/datasketches/**</exclude>
                    <exclude>org/apache/iceberg/shaded/org/apache/orc/**</exclude>
                    <exclude>org/apache/iceberg/shaded/org/apache/parquet/**</exclude>
                    <exclude>org/apache/iceberg/shaded/org/threeten/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>org.apache.iceberg</pattern>
                  <shadedPattern>${relocated}.iceberg</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>iceberg-build</pattern>
                  <shadedPattern>${relocated}.iceberg-build</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.failsafe</pattern>
                  <shadedPattern>${relocated}.failsafe</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.publicsuffix</pattern>
                  <shadedPattern>${relocated}.publicsuffix</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <classesDirectory>${project.build.directory}/${project.build.finalName}.jar</classesDirectory>
        </configuration>
      </plugin>
      <plugin>
        <!-- The installed pom stands alone: no parent, no test dependencies. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.6.0</version>
        <configuration>
          <flattenMode>oss</flattenMode>
          <pomElements>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- The default jar serves Hudi 1.1 too, so this build only tests. -->
      <id>hudi1.1</id>
      <properties>
        <maven.install.skip>true</maven.install.skip>
      </properties>
    </profile>
  </profiles>
</project>
