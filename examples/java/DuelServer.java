import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A duel-and-freeze server for starledger's sample game, shaped like a Minecraft plugin. Each line
 * of standard input stands for something that a player does, and each line of output for what the
 * plugin would do in the game.
 */
public final class DuelServer {
    private static final String USAGE = "join PLAYER [staff] | quit PLAYER | duel PLAYER TARGET | accept PLAYER"
            + " | freeze STAFF PLAYER | say PLAYER | run PLAYER COMMAND";

    private final Ledger ledger;
    private final String name;
    private final Set<String> online = ConcurrentHashMap.newKeySet();
    private final Set<String> staff = ConcurrentHashMap.newKeySet();

    private DuelServer(Ledger ledger, String name) {
        this.ledger = ledger;
        this.name = name;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        var ledger = new Ledger(System.getenv().getOrDefault("STARLEDGER_URL", "http://127.0.0.1:8080"), System.getenv("STARLEDGER_KEY"));
        var server = new DuelServer(ledger, args.length > 0 ? args[0] : "duels-1");
        // onEnable: free whatever a crash left behind, and listen to the other servers.
        ledger.send("server-started", Json.object("server", server.name));
        ledger.follow("topic=challenges,freezes", server::onEvent);
        System.out.println("Ready. Type: " + USAGE);
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            try {
                server.onLine(line.trim().split(" +", 3));
            } catch (Ledger.Problem refusal) {
                System.out.println("Refused (" + refusal.code + "): " + refusal.getMessage());
            }
        }
        // onDisable: a shutdown is not a quit, so nobody forfeits or is banned.
        ledger.send("server-stopped", Json.object("server", server.name));
    }

    private void onLine(String[] words) throws IOException, InterruptedException {
        switch (words[0] + "/" + (words.length - 1)) {
            case "join/1", "join/2" -> onJoin(words[1], words.length > 2);
            case "quit/1" -> onQuit(words[1]);
            case "duel/2" -> ledger.send("challenge", Json.object("challenger", words[1], "target", words[2], "mode", "signal-lamps"));
            case "accept/1" -> accept(words[1]);
            case "freeze/2" -> ledger.send("toggle-freeze", Json.object("player", words[2], "server", name, "staff", words[1]));
            case "say/1" -> System.out.println(words[1] + " is heard by " + ledger.read(path(words[1], "audience")).get("items").text());
            case "run/2" -> {
                Json check = ledger.read(path(words[1], "may-run?command=" + Ledger.escape(words[2])));
                System.out.println(words[1] + (check.get("allowed").value().equals(true) ? " runs " : " may not run ") + words[2]);
            }
            default -> System.out.println("Type: " + USAGE);
        }
    }

    private static String path(String player, String read) {
        return "players/" + Ledger.escape(player) + "/" + read;
    }

    private void onJoin(String player, boolean isStaff) throws IOException, InterruptedException {
        Json joined = ledger.send("player-joined",
                Json.object("player", player, "server", name, "name", player, "permissions", isStaff ? List.of("freeze") : List.of()));
        online.add(player);
        if (isStaff) {
            staff.add(player);
        }
        System.out.println(player + " has joined");
        if (joined.get("freeze").isNull()) {
            restore(joined.get("snapshots"));
        } else {
            System.out.println(player + " is still frozen, with " + joined.get("freeze").get("settings").get("display").text());
        }
    }

    private void onQuit(String player) throws IOException, InterruptedException {
        online.remove(player);
        staff.remove(player);
        for (Json command : ledger.send("player-left", Json.object("player", player, "server", name, "cause", "quit")).get("commands").items()) {
            System.out.println("The console runs: " + command.text());
        }
    }

    private void accept(String player) throws IOException, InterruptedException {
        Json challenge = ledger.read(path(player, "challenges")).get("received");
        if (challenge.isNull()) {
            System.out.println("Nobody has challenged " + player);
            return;
        }
        Json match = ledger.send("accept-challenge", Json.object("player", player, "challenge", challenge.get("challenge").text(), "server", name));
        List<String> players = match.get("sides").items().stream().map(side -> side.get("player").text()).toList();
        for (Json side : match.get("sides").items()) {
            store(side.get("player").text(), "inventory");
            System.out.println(side.get("player").text() + " goes to " + side.get("spawn").text() + " in " + match.get("arena").text());
        }
        // Both engines get the one seed. Here it only makes up how the players react.
        var engine = new Random(Long.parseLong(match.get("seed").text()));
        Json round;
        int attempt = 0;
        do {
            round = ledger.send("record-round", Json.object("match", match.get("match").text(), "attempt", ++attempt, "seconds", 20 * attempt,
                    "sides", players.stream().map(side -> reactions(side, engine)).toList()));
            System.out.println("Round " + round.get("round").text() + " goes to " + round.get("round_winner").text());
        } while (round.get("status").text().equals("playing"));
        System.out.println("The duel is " + round.get("status").text() + ", and the winner is " + round.get("winner").text());
        restore(round.get("snapshots"));
    }

    private static Map<String, Object> reactions(String player, Random engine) {
        double mean = 150 + engine.nextDouble(200);
        return Json.object("player", player, "pops", 1 + engine.nextInt(9), "mean_ms", mean, "best_ms", mean - 40, "score", 500 - mean);
    }

    /** Stores what is about to be taken from a player, so that a crash cannot lose it. */
    private void store(String player, String what) throws IOException, InterruptedException {
        ledger.send("store-snapshot", Json.object("player", player, "server", name, "data", Json.object("kind", what, "items", List.of("iron_helmet"))));
    }

    /** Confirms first: only one server's confirmation is accepted, so items are never given twice. */
    private void restore(Json snapshots) throws IOException, InterruptedException {
        for (Json snapshot : snapshots.items()) {
            String player = snapshot.get("player").text();
            ledger.send("confirm-restored", Json.object("player", player, "snapshot", snapshot.get("snapshot").text()));
            System.out.println(player + " gets back their " + snapshot.get("data").get("kind").text());
        }
    }

    /** Acts on what happens on any server, this one included. */
    private void onEvent(Json event) {
        Json data = event.get("data");
        String player = data.get("player").text();
        try {
            switch (event.get("type").text()) {
                case "ChallengeSent.v1" -> tell(data.get("target").text(), data.get("challenger").text() + " challenges you");
                case "PlayerFrozen.v1" -> {
                    alert(player + " was frozen on " + data.get("server").text());
                    if (online.contains(player)) {
                        store(player, "armour");
                        tell(player, "You are frozen");
                    }
                }
                case "PlayerReleased.v1" -> {
                    alert(player + " was released");
                    if (online.contains(player)) {
                        restore(ledger.read(path(player, "snapshots")).get("items"));
                    }
                }
                case "FrozenPlayerQuit.v1" -> {
                    if (data.get("alert").value().equals(true)) {
                        alert(player + " quit while frozen");
                    }
                }
                case "FrozenPlayerReturned.v1" -> alert(player + " is back on " + data.get("server").text());
                default -> { }
            }
        } catch (Ledger.Problem | IOException overtaken) {
            // The player may have been released meanwhile. Their next join sets everything right.
            System.err.println(event.get("type").text() + " was not applied: " + overtaken.getMessage());
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private void tell(String player, String message) {
        if (online.contains(player)) {
            System.out.println("To " + player + ": " + message);
        }
    }

    private void alert(String message) {
        staff.forEach(member -> tell(member, message));
    }
}
