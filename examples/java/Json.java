import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Just enough JSON to need no library. A plugin whose platform has Gson can use that instead. */
record Json(Object value) {
    /** Returns a member of an object. A missing one is null, like JSON's own null. */
    Json get(String name) {
        return new Json(value instanceof Map<?, ?> object ? object.get(name) : null);
    }

    List<Json> items() {
        return value instanceof List<?> list ? list.stream().map(Json::new).toList() : List.of();
    }

    boolean isNull() {
        return value == null;
    }

    String text() {
        return value instanceof String text ? text : write(value);
    }

    /** Makes an object from names and values in turn. Null values are left out. */
    static Map<String, Object> object(Object... namesAndValues) {
        var object = new LinkedHashMap<String, Object>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            if (namesAndValues[i + 1] != null) {
                object.put((String) namesAndValues[i], namesAndValues[i + 1]);
            }
        }
        return object;
    }

    static String write(Object value) {
        if (value instanceof Map<?, ?> object) {
            var members = new StringJoiner(",", "{", "}");
            object.forEach((name, member) -> members.add(write(name) + ":" + write(member)));
            return members.toString();
        }
        if (value instanceof List<?> list) {
            var items = new StringJoiner(",", "[", "]");
            list.forEach(item -> items.add(write(item)));
            return items.toString();
        }
        if (value instanceof String text) {
            var quoted = new StringBuilder("\"");
            for (char c : text.toCharArray()) {
                quoted.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
            }
            return quoted.append('"').toString();
        }
        return String.valueOf(value);
    }

    /** Reads what the ledger wrote, which is well formed and has no spaces between its tokens. */
    static Json parse(String text) {
        return new Json(new Parser(text).value());
    }

    private static final class Parser {
        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        Object value() {
            if (take('{')) {
                var object = new LinkedHashMap<String, Object>();
                for (; !take('}'); take(',')) {
                    String name = (String) value();
                    take(':');
                    object.put(name, value());
                }
                return object;
            }
            if (take('[')) {
                var list = new ArrayList<Object>();
                for (; !take(']'); take(',')) {
                    list.add(value());
                }
                return list;
            }
            return take('"') ? restOfString() : word();
        }

        private boolean take(char wanted) {
            boolean found = text.charAt(at) == wanted;
            at += found ? 1 : 0;
            return found;
        }

        private String restOfString() {
            var string = new StringBuilder();
            while (!take('"')) {
                if (!take('\\')) {
                    string.append(text.charAt(at++));
                } else if (take('u')) {
                    string.append((char) Integer.parseInt(text.substring(at, at += 4), 16));
                } else {
                    string.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
                }
            }
            return string.toString();
        }

        private Object word() {
            int start = at;
            while (at < text.length() && ",]}\n".indexOf(text.charAt(at)) < 0) {
                at++;
            }
            return switch (text.substring(start, at)) {
                case "null" -> null;
                case "true" -> true;
                case "false" -> false;
                default -> new BigDecimal(text.substring(start, at));
            };
        }
    }
}
