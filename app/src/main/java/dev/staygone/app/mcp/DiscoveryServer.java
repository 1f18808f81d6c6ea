package dev.staygone.app.mcp;

import static java.util.Objects.requireNonNull;

import dev.staygone.app.Version;
import dev.staygone.search.Viewer;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The SDK's server for the revisions from 2026-07-28 on, in which each request names its own
 * version.
 */
final class DiscoveryServer {
  private final McpServer server;

  DiscoveryServer(List<AgentTool<?>> tools, McpJsonMapper mapper) {
    Repository repository =
        new Repository(
            tools.stream()
                .map(
                    tool ->
                        McpSyncTool.of(
                            mapper.convertValue(tool.definition(), McpSchema.Tool.class),
                            (context, call) ->
                                McpSyncResponse.result(
                                    mapper.convertValue(
                                        tool.call(call.arguments(), context.transportContext()),
                                        McpSchema.CallToolResult.class))))
                .toList());
    server =
        McpServer.builder()
            .serverInfo(McpSchema.Implementation.builder(McpEndpoint.NAME, Version.text()).build())
            .instructions(AgentTools.INSTRUCTIONS)
            .jsonMapper(mapper)
            .feature(
                ToolsFeature.ofSync(
                    repository,
                    mapper,
                    AgentTool.LEFT_TO_THE_TOOL,
                    0,
                    McpSchema.CacheScope.PRIVATE))
            .build();
  }

  /** No tool streams, and nothing can be subscribed to, so there is always one response. */
  JsonRpc.JSONRPCResponse answer(String method, Object id, Object params, Viewer viewer) {
    McpTransportResponse response =
        requireNonNull(
            server
                .handleBlocking(
                    AgentTool.contextOf(viewer), new JsonRpc.JSONRPCRequest(method, id, params))
                .block());
    return response instanceof McpTransportResponse.Error error
        ? error.response()
        : ((McpTransportResponse.Result) response).response();
  }

  private record Repository(List<McpSyncTool> tools) implements McpSyncToolRepository {
    @Override
    public ToolsPage list(McpRequestContext context, @Nullable String cursor) {
      return ToolsPage.of(tools.stream().map(McpSyncTool::definition).toList());
    }

    @Override
    public @Nullable McpSyncTool find(McpRequestContext context, String name) {
      return tools.stream()
          .filter(tool -> tool.definition().name().equals(name))
          .findFirst()
          .orElse(null);
    }
  }
}
