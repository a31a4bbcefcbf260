package org.apache.hudi.dataframe.mirror.harness;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.shaded.com.fasterxml.jackson.annotation.JsonAutoDetect;
import org.apache.iceberg.shaded.com.fasterxml.jackson.annotation.PropertyAccessor;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.PropertyNamingStrategies;

/** Iceberg's own request handlers, over its JDBC catalog, on a port of this machine. */
public final class RestCatalog implements AutoCloseable {
    private final JdbcCatalog catalog = new JdbcCatalog();
    private final ObjectMapper json = new ObjectMapper();
    private final HttpServer server;

    public RestCatalog() throws IOException {
        catalog.setConf(Sessions.reader().sparkContext().hadoopConfiguration());
        catalog.initialize(
                "rest",
                Map.of(
                        "uri",
                        "jdbc:sqlite:" + Sessions.newFolder(),
                        "warehouse",
                        Sessions.newFolder().toString()));
        json.setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY);
        json.setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
        RESTSerializers.registerAll(json);
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/v1/", this::serve);
        server.start();
    }

    public String uri() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void serve(HttpExchange exchange) throws IOException {
        int status = 200;
        Object response;
        try {
            response = answer(exchange);
        } catch (RuntimeException e) {
            status = e instanceof NoSuchTableException || e instanceof NoSuchNamespaceException ? 404 : 400;
            response = ErrorResponse.builder()
                    .responseCode(status)
                    .withType(e.getClass().getSimpleName())
                    .withMessage(e.toString())
                    .build();
        }
        byte[] body = json.writeValueAsBytes(response);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    /** The paths are {@code /v1/config} and {@code /v1/namespaces/NAMESPACE/tables/TABLE/metrics}, or a part of that. */
    private Object answer(HttpExchange exchange) throws IOException {
        String[] path = exchange.getRequestURI().getPath().split("/", -1);
        InputStream body = exchange.getRequestBody();
        return switch (exchange.getRequestMethod() + " " + (path.length - 2)) {
            case "GET 1" -> ConfigResponse.builder().build();
            case "POST 1" ->
                CatalogHandlers.createNamespace(catalog, json.readValue(body, CreateNamespaceRequest.class));
            case "GET 2" -> CatalogHandlers.loadNamespace(catalog, Namespace.of(path[3]));
            case "POST 3" ->
                CatalogHandlers.stageTableCreate(
                        catalog, Namespace.of(path[3]), json.readValue(body, CreateTableRequest.class));
            case "GET 4" ->
                CatalogHandlers.loadTable(
                        catalog, TableIdentifier.of(path[3], path[5]), RESTCatalogProperties.SnapshotMode.ALL);
            case "POST 4" ->
                CatalogHandlers.updateTable(
                        catalog, TableIdentifier.of(path[3], path[5]), json.readValue(body, UpdateTableRequest.class));
            case "DELETE 4" -> Map.of("dropped", catalog.dropTable(TableIdentifier.of(path[3], path[5]), true));
            case "POST 5" -> Map.of();
            default -> throw new IllegalArgumentException(exchange.getRequestMethod() + " " + exchange.getRequestURI());
        };
    }

    @Override
    public void close() {
        server.stop(0);
        catalog.close();
    }
}
