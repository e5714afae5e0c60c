package starledger.client;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * This game server's presence in the realm: its start, its heartbeats and its players. Any thread may call it.
 *
 * <p>Each report carries the id of its login and the time of the call, so one that arrives late does no harm.
 */
public final class GameServer {
    /** Is told, on the plugin's executor, when the server had to start anew. */
    public interface Listener {
        /**
         * Says that the ledger had lost this server, through missed heartbeats or a restored log. Its matches,
         * duels and training are cancelled. It has been started again, and its players are being reported again.
         */
        default void onRestarted() {}

        /** Gets the answer to such a second report of a player, which is to be applied as a join's is. */
        default void onRejoined(String player, Types.PlayerJoinedResult joined) {}
    }

    /** A player's join as it would be reported now. It is reported unless the outbox was full. */
    private record Login(Commands.PlayerJoined join, String connection, boolean reported) {}

    private final String name;
    private final Duration heartbeat;
    private final Listener listener;
    private final Parts parts;
    private final Freezes freezes;
    private final List<Thread> threads;
    private final Dispatch<?> firstStart;

    // Guarded by this, which also keeps the reports in the order of their times.
    private final Map<String, Login> logins = new LinkedHashMap<>();
    private CompletableFuture<Void> latestStart;
    private Instant lastStamp = Instant.MIN;
    private boolean stopped;

    GameServer(String name, Duration heartbeat, Listener listener, Parts parts) {
        Options.check(!name.isBlank() && name.matches("\\P{Cc}{1,64}"), "a server's name has 1 to 64 characters: " + name);
        Options.check(heartbeat.toSeconds() >= 1 && heartbeat.toSeconds() <= 3_600 && heartbeat.getNano() == 0,
                "a heartbeat is whole seconds, from one to an hour: " + heartbeat);
        this.name = name;
        this.heartbeat = heartbeat;
        this.listener = listener;
        this.parts = parts;
        freezes = new Freezes(parts.clock());
        firstStart = newStart();
        threads = List.of(
                Ledger.thread("heartbeat", new Heartbeats(this, heartbeat, parts.nodes())),
                Ledger.thread("freezes", new FreezeWatcher(freezes, parts, () -> restartAfter(latestStart()))));
    }

    /** Returns the server's name, for the commands that ask for it. */
    public String name() {
        return name;
    }

    /** Returns the chat and command rules for frozen players. */
    public Freezes freezes() {
        return freezes;
    }

    /** Returns a future that completes when the ledger has recorded the start. Nothing has to wait for it. */
    public CompletableFuture<Void> started() {
        return firstStart.answer.thenAccept(answer -> { });
    }

    /**
     * Reports a join, under a new connection.
     *
     * @param details sets the player's name, permissions and so on; it runs at once
     */
    public CompletableFuture<Answer<Types.PlayerJoinedResult>> join(String player, Consumer<Commands.PlayerJoined> details) {
        var join = Commands.playerJoined(player, name);
        details.accept(join);
        String connection = UUID.randomUUID().toString();
        synchronized (this) {
            var dispatch = dispatch(join.connection(connection).happenedAt(stamp()));
            logins.put(Freezes.canonical(player), new Login(join, connection, dispatch.enter(parts.outbox(), false)));
            notePermissions(player, join);
            return dispatch.answer;
        }
    }

    /** Reports the end of a player's latest connection. If the outbox took the join, it takes this even when full. */
    public synchronized CompletableFuture<Answer<Types.PlayerLeftResult>> leave(String player, Commands.PlayerLeft.Cause cause) {
        var leave = Commands.playerLeft(player, name, cause).happenedAt(stamp());
        Login login = logins.remove(Freezes.canonical(player));
        if (login != null) {
            leave.connection(login.connection());
        }
        var dispatch = dispatch(leave);
        dispatch.enter(parts.outbox(), login != null && login.reported());
        return dispatch.answer;
    }

    /** Reports a change of a player's permissions or hiding, and remembers it for when the join is reported again. */
    public synchronized CompletableFuture<Void> update(String player, Consumer<Commands.UpdatePresence> changes) {
        var update = Commands.updatePresence(player);
        changes.accept(update);
        Login login = logins.get(Freezes.canonical(player));
        if (login != null) {
            update.json().asMap().forEach((field, value) -> {
                if (!value.isJsonNull()) {
                    login.join().set(field, value);
                }
            });
            notePermissions(player, login.join());
        }
        var dispatch = dispatch(update);
        CompletableFuture<Void> updated = dispatch.answer.thenAccept(answer -> { });
        dispatch.enter(parts.outbox(), false);
        return updated;
    }

    /** Lets staff on this server talk to frozen players before the ledger has heard of them. */
    private void notePermissions(String player, Commands.PlayerJoined join) {
        JsonElement permissions = join.json().get("permissions");
        boolean listed = permissions != null && permissions.isJsonArray();
        freezes.setStaff(player, listed && permissions.getAsJsonArray().contains(new JsonPrimitive("freeze")));
    }

    synchronized void start() {
        report(firstStart);
        threads.forEach(Thread::start);
    }

    /** Returns a future that is done once the ledger has answered the latest start. */
    synchronized CompletableFuture<Void> latestStart() {
        return latestStart;
    }

    /** Starts the server anew and reports its players again, unless a start that does so is still to be answered or came later. */
    synchronized void restartAfter(CompletableFuture<Void> start) {
        if (stopped || start != latestStart || !start.isDone()) {
            return;
        }
        Dispatch<?> again = newStart();
        again.answer.thenRun(() -> Callbacks.guard(listener::onRestarted));
        report(again);
        logins.forEach((player, login) -> {
            var rejoin = dispatch(login.join().happenedAt(stamp()));
            rejoin.answer.thenAccept(answer -> Callbacks.guard(() -> rejoined(player, login, answer.result())));
            rejoin.enter(parts.outbox(), true);
        });
    }

    private void rejoined(String player, Login login, Types.PlayerJoinedResult joined) {
        synchronized (this) {
            if (logins.get(player) != login) {
                return;
            }
        }
        listener.onRejoined(player, joined);
    }

    synchronized void stop() {
        stopped = true;
        threads.forEach(Thread::interrupt);
        dispatch(Commands.serverStopped(name)).enter(parts.outbox(), true);
    }

    private Dispatch<?> newStart() {
        var start = dispatch(Commands.serverStarted(name).heartbeat(heartbeat.toSeconds() + "s"));
        start.answer.whenComplete((answer, failure) -> {
            if (failure != null && LedgerException.in(failure).status() != 0) {
                Callbacks.LOG.log(Level.ERROR, "the ledger did not take the start of " + name + ": " + failure.getMessage());
            }
        });
        return start;
    }

    private void report(Dispatch<?> start) {
        latestStart = start.entry.settled;
        start.enter(parts.outbox(), true);
    }

    /** Never goes back, even if the clock does. */
    private Instant stamp() {
        Instant now = parts.clock().instant().truncatedTo(ChronoUnit.MILLIS);
        lastStamp = now.isAfter(lastStamp) ? now : lastStamp.plusMillis(1);
        return lastStamp;
    }

    private static <R> Dispatch<R> dispatch(Command<R> command) {
        return new Dispatch<>(command, UUID.randomUUID().toString());
    }
}
