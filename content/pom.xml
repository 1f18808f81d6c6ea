<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.staygone</groupId>
    <artifactId>staygone</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>staygone-content</artifactId>
  <description>Turns documents into chunks of text.</description>

  <dependencies>
    <dependency>
      <groupId>dev.staygone</groupId>
      <artifactId>staygone-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
