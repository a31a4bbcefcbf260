package org.apache.hudi.dataframe.benchmark;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command line, read by the command's help text: a line such as {@code "  --rows N  ..."} declares a flag. */
final class Flags {
    private static final Pattern DECLARATION = Pattern.compile("(?m)^  (--[a-z-]+)( [A-Z])?");

    private final Map<String, List<String>> values = new LinkedHashMap<>();
    private final List<String> operands = new ArrayList<>();

    /** @throws IllegalArgumentException for a flag that the help does not list, or that lacks its value */
    Flags(String help, String... arguments) {
        Map<String, Boolean> takesValue = new LinkedHashMap<>();
        for (Matcher flag = DECLARATION.matcher(help); flag.find(); ) {
            takesValue.put(flag.group(1), flag.group(2) != null);
        }
        for (int i = 0; i < arguments.length; i++) {
            if (!arguments[i].startsWith("-")) {
                operands.add(arguments[i]);
                continue;
            }
            String[] parts = arguments[i].split("=", 2);
            String name = parts[0].equals("-h") ? "--help" : parts[0];
            Boolean needsValue = takesValue.get(name);
            if (needsValue == null) {
                throw new IllegalArgumentException("Unknown flag " + name + ". See --help.");
            }
            List<String> given = values.computeIfAbsent(name, unused -> new ArrayList<>());
            if (!needsValue) {
                if (parts.length == 2) {
                    throw new IllegalArgumentException(name + " takes no value.");
                }
            } else if (parts.length == 2) {
                given.add(parts[1]);
            } else if (i + 1 < arguments.length && !arguments[i + 1].startsWith("--")) {
                given.add(arguments[++i]);
            } else {
                throw new IllegalArgumentException(name + " needs a value. See --help.");
            }
        }
    }

    /** The arguments that belong to no flag. */
    List<String> operands() {
        return List.copyOf(operands);
    }

    boolean has(String flag) {
        return values.containsKey(flag);
    }

    /** The last value given for the flag. */
    Optional<String> value(String flag) {
        return values.getOrDefault(flag, List.of()).stream().reduce((earlier, later) -> later);
    }

    String required(String flag) {
        return value(flag).orElseThrow(() -> new IllegalArgumentException(flag + " is required. See --help."));
    }

    int number(String flag, int least, int fallback) {
        String text = value(flag).orElse(Integer.toString(fallback));
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
            throw new IllegalArgumentException(
                    "%s needs a whole number from %d to 999999999, not '%s'.".formatted(flag, least, text));
        }
        return Integer.parseInt(text);
    }

    /** Every {@code KEY=VALUE} given for the flag. */
    Map<String, String> pairs(String flag) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : values.getOrDefault(flag, List.of())) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2 || parts[0].isBlank()) {
                throw new IllegalArgumentException("%s needs KEY=VALUE, not '%s'.".formatted(flag, pair));
            }
            pairs.put(parts[0].strip(), parts[1]);
        }
        return pairs;
    }
}
