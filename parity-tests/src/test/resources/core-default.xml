<?xml version="1.0" encoding="UTF-8"?>
<!-- Hides Hadoop's file of this name. Spark and Hudi parse, copy and compress every default many times per write,
     which for a table of ten rows costs more than the write. Hadoop's code has the same defaults built in. -->
<configuration>
  <property><name>hadoop.tmp.dir</name><value>${java.io.tmpdir}/hadoop</value></property>
  <property><name>fs.file.impl</name><value>org.apache.hudi.dataframe.parity.harness.ForklessFileSystem</value></property>
  <property><name>fs.AbstractFileSystem.file.impl</name><value>org.apache.hadoop.fs.local.LocalFs</value></property>
</configuration>
