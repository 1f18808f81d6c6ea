<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.staygone</groupId>
    <artifactId>staygone</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>staygone-langchain4j</artifactId>
  <description>An EmbeddingStore as a sink, and a retriever that drops deleted hits.</description>

  <dependencies>
    <dependency>
      <groupId>dev.staygone</groupId>
      <artifactId>staygone-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j-core</artifactId>
      <version>1.11.0</version>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j</artifactId>
      <version>1.11.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j-pgvector</artifactId>
      <version>1.11.0-beta19</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.staygone</groupId>
      <artifactId>staygone-app</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.staygone</groupId>
      <artifactId>staygone-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
