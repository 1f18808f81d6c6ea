package dev.staygone.app.mcp;

import static java.util.Objects.requireNonNull;

import dev.staygone.app.Version;
import dev.staygone.search.Viewer;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The SDK's server for the revisions of the protocol that begin with {@code initialize}. */
final class HandshakeServer {
  static final List<String> VERSIONS =
      List.of(
          ProtocolVersions.MCP_2024_11_05,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_11_25);

  private final McpStatelessServerHandler handler;

  HandshakeServer(List<AgentTool<?>> tools, McpJsonMapper mapper) {
    Transport transport = new Transport();
    var server =
        McpServer.sync(transport)
            .serverInfo(McpEndpoint.NAME, Version.text())
            .instructions(AgentTools.INSTRUCTIONS)
            .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build())
            .jsonMapper(mapper)
            .jsonSchemaValidator(AgentTool.LEFT_TO_THE_TOOL)
            .immediateExecution(true);
    for (AgentTool<?> tool : tools) {
      server.toolCall(
          mapper.convertValue(tool.definition(), McpSchema.Tool.class),
          (context, call) ->
              mapper.convertValue(
                  tool.call(call.arguments(), context), McpSchema.CallToolResult.class));
    }
    server.build();
    handler = requireNonNull(transport.handler);
  }

  McpSchema.JSONRPCResponse answer(String method, Object id, Object params, Viewer viewer) {
    return requireNonNull(
        handler
            .handleRequest(
                AgentTool.contextOf(viewer), new McpSchema.JSONRPCRequest(method, id, params))
            .block());
  }

  /** Receives the server's handler, and holds no connection. */
  private static final class Transport implements McpStatelessServerTransport {
    @Nullable McpStatelessServerHandler handler;

    @Override
    public void setMcpHandler(McpStatelessServerHandler handler) {
      this.handler = handler;
    }

    @Override
    public List<String> protocolVersions() {
      return VERSIONS;
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }
}
