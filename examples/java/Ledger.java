import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A starledger client. Its calls block, so a plugin makes them off the game's main thread. */
final class Ledger {
    /** An answer that sending the same request again would not change. */
    static final class Problem extends RuntimeException {
        private static final long serialVersionUID = 1;
        final String code;

        Problem(Json problem) {
            super(problem.get("detail").text());
            code = problem.get("code").text();
        }
    }

    private static final Duration RETRY_FOR = Duration.ofSeconds(30);
    private static final Duration ATTEMPT = Duration.ofSeconds(15);
    /** The ledger sends a keep-alive every 10 s, so a longer silence is a dead connection. */
    private static final int FEED_SILENCE_MS = 30_000;
    private static final int PAUSE_MS = 250;

    private final HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(Duration.ofSeconds(2)).build();
    private final String[] nodes;
    private final String authorization;
    private volatile int node;

    /** Takes one node's address, or several with commas between them. */
    Ledger(String urls, String key) {
        nodes = urls.split(",");
        authorization = "Bearer " + key;
    }

    static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    private URI uri(int node, String path) {
        return URI.create(nodes[node % nodes.length] + "/v1/realms/main/" + path);
    }

    /** Sends a command and returns its result. Every retry has the same key, so it happens once. */
    Json send(String command, Map<String, Object> body) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder()
                .header("Idempotency-Key", UUID.randomUUID().toString())
                .POST(HttpRequest.BodyPublishers.ofString(Json.write(body)));
        return call("commands/" + command, request).get("result");
    }

    Json read(String path) throws IOException, InterruptedException {
        return call(path, HttpRequest.newBuilder());
    }

    private Json call(String path, HttpRequest.Builder request) throws IOException, InterruptedException {
        request.header("Authorization", authorization).timeout(ATTEMPT);
        for (long giveUp = System.nanoTime() + RETRY_FOR.toNanos(); ; Thread.sleep(PAUSE_MS)) {
            int tried = node;
            try {
                var response = http.send(request.uri(uri(tried, path)).build(), HttpResponse.BodyHandlers.ofString());
                if (response.statusCode() == 200) {
                    return Json.parse(response.body());
                }
                throw failure(response.statusCode(), response.body());
            } catch (IOException passing) {
                node = (tried + 1) % nodes.length;
                if (System.nanoTime() - giveUp > 0) {
                    throw passing;
                }
            }
        }
    }

    /** Returns an error that is worth a retry, or throws one that is not. */
    private static IOException failure(int status, String body) {
        if (status == 429 || status >= 502) {
            return new IOException("the ledger answered " + status);
        }
        throw new Problem(Json.parse(body));
    }

    /**
     * Hands each event of the feed to a listener, on a thread of its own, and resumes after any
     * break. It returns once the feed is open, so that nothing later is missed.
     */
    void follow(String query, Consumer<Json> listener) throws IOException, InterruptedException {
        var open = new CountDownLatch(1);
        var thread = new Thread(() -> {
            var lastId = new StringBuilder();
            for (int tried = 0; ; tried = (tried + 1) % nodes.length) {
                try {
                    stream(uri(tried, "feed?" + query), lastId, listener, open);
                } catch (IOException broken) {
                    System.err.println("The feed broke off, and will resume: " + broken);
                }
                try {
                    Thread.sleep(PAUSE_MS);
                } catch (InterruptedException stopped) {
                    return;
                }
            }
        }, "ledger-feed");
        thread.setDaemon(true);
        thread.start();
        if (!open.await(RETRY_FOR.toSeconds(), TimeUnit.SECONDS)) {
            thread.interrupt();
            throw new IOException("the feed did not open");
        }
    }

    /** Reads one connection. HttpURLConnection is used since only it can time out on silence. */
    private void stream(URI uri, StringBuilder lastId, Consumer<Json> listener, CountDownLatch open) throws IOException {
        var connection = (HttpURLConnection) uri.toURL().openConnection();
        connection.setConnectTimeout(2_000);
        connection.setReadTimeout(FEED_SILENCE_MS);
        connection.setRequestProperty("Authorization", authorization);
        if (!lastId.isEmpty()) {
            connection.setRequestProperty("Last-Event-ID", lastId.toString());
        }
        if (connection.getResponseCode() != 200) {
            var error = connection.getErrorStream();
            throw failure(connection.getResponseCode(), error == null ? "null" : new String(error.readAllBytes(), StandardCharsets.UTF_8));
        }
        try (var lines = new BufferedReader(new InputStreamReader(connection.getInputStream(), StandardCharsets.UTF_8))) {
            String id = null;
            String data = null;
            for (String line; (line = lines.readLine()) != null; ) {
                if (line.startsWith("id: ")) {
                    id = line.substring(4);
                } else if (line.startsWith("data: ")) {
                    data = line.substring(6);
                } else if (line.isEmpty() && id != null) {
                    // A block counts only once it is whole.
                    if (data != null) {
                        Json.parse(data).get("events").items().forEach(listener);
                    }
                    lastId.replace(0, lastId.length(), id);
                    id = data = null;
                    open.countDown();
                }
            }
        }
    }
}
