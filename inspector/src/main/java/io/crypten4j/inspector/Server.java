package io.crypten4j.inspector;

import com.google.gson.JsonParseException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Serves the page and its API on the loopback address, to those who know a random token. */
final class Server implements AutoCloseable {
  private static final int TOKEN_BYTES = 24;
  private static final int MAX_COMMAND_BYTES = 1 << 16;
  private static final int THREADS = 4;
  private static final SecureRandom RANDOM = new SecureRandom();

  private record Reply(int status, String type, String body, boolean last) {
    static Reply json(int status, Object value) {
      return new Reply(status, "application/json", Views.JSON.toJson(value), false);
    }

    static Reply error(int status, @Nullable String message) {
      return json(status, Map.of("error", String.valueOf(message)));
    }
  }

  private final HttpServer http;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final Supplier<RecordedRun> run;
  private final String root;
  private final AtomicBoolean closed = new AtomicBoolean();

  private Server(HttpServer http, Supplier<RecordedRun> run) {
    this.http = http;
    this.run = run;
    byte[] token = new byte[TOKEN_BYTES];
    RANDOM.nextBytes(token);
    this.root = "/" + Base64.getUrlEncoder().encodeToString(token) + "/";
  }

  static Server start(Supplier<RecordedRun> run) {
    try {
      InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
      Server server = new Server(HttpServer.create(new InetSocketAddress(loopback, 0), 0), run);
      server.http.setExecutor(server.threads);
      server.http.createContext("/", server::handle);
      server.http.start();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException("the inspector cannot listen on the loopback address", e);
    }
  }

  URI uri() {
    return URI.create("http://127.0.0.1:" + http.getAddress().getPort() + root);
  }

  private void handle(HttpExchange exchange) throws IOException {
    Reply reply;
    try (exchange) {
      reply = answer(exchange);
      byte[] body = reply.body().getBytes(StandardCharsets.UTF_8);
      Map.of(
              "Content-Type", reply.type() + "; charset=utf-8",
              "Cache-Control", "no-store",
              "Referrer-Policy", "no-referrer",
              "X-Content-Type-Options", "nosniff",
              "X-Frame-Options", "DENY")
          .forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(reply.status(), body.length);
      exchange.getResponseBody().write(body);
    }
    if (reply.last()) {
      // In this order, a run that starts meanwhile is either told or finds the server closed.
      close();
      run.get().controls().leave(OptionalInt.empty());
    }
  }

  private Reply answer(HttpExchange exchange) throws IOException {
    String path = Objects.requireNonNullElse(exchange.getRequestURI().getRawPath(), "");
    if (!isLocal(exchange.getRequestHeaders().getFirst("Host")) || !hasToken(path)) {
      return Reply.error(403, "open the whole address that the inspector printed");
    }
    String route = path.substring(root.length());
    if (route.isEmpty()) {
      return new Reply(200, "text/html", Page.live(), false);
    }
    if (!Page.VERSION.equals(exchange.getRequestHeaders().getFirst("X-Inspector-Version"))) {
      return Reply.error(409, "this page is of another version than the inspector; reload it");
    }
    Api api = new Api(run.get());
    try {
      if (route.equals("api/command") && exchange.getRequestMethod().equals("POST")) {
        return new Reply(200, "application/json", "{}", api.obey(command(exchange)));
      }
      return api.view(route.replaceFirst("^api/", ""), query(exchange.getRequestURI()))
          .map(view -> Reply.json(200, view))
          .orElseGet(() -> Reply.error(404, "there is no such page"));
    } catch (IllegalArgumentException | JsonParseException e) {
      return Reply.error(400, e.getMessage());
    }
  }

  /** Another site's name that resolves to this address is refused. A tunnel may change the port. */
  private static boolean isLocal(@Nullable String host) {
    return host != null && host.matches("(127\\.0\\.0\\.1|localhost)(:\\d+)?");
  }

  private boolean hasToken(String path) {
    return path.length() >= root.length()
        && MessageDigest.isEqual(
            root.getBytes(StandardCharsets.UTF_8),
            path.substring(0, root.length()).getBytes(StandardCharsets.UTF_8));
  }

  private static Api.Command command(HttpExchange exchange) throws IOException {
    String text =
        new String(exchange.getRequestBody().readNBytes(MAX_COMMAND_BYTES), StandardCharsets.UTF_8);
    Api.Command command = Views.JSON.fromJson(text, Api.Command.class);
    if (command == null) {
      throw new IllegalArgumentException("the command is empty");
    }
    return command;
  }

  private static Map<String, String> query(URI uri) {
    return Arrays.stream(Objects.requireNonNullElse(uri.getRawQuery(), "").split("&", -1))
        .map(pair -> pair.split("=", 2))
        .filter(pair -> pair.length == 2)
        .collect(
            Collectors.toMap(
                pair -> pair[0],
                pair -> URLDecoder.decode(pair[1], StandardCharsets.UTF_8),
                (first, second) -> second));
  }

  boolean isClosed() {
    return closed.get();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      http.stop(0);
      threads.shutdown();
    }
  }
}
