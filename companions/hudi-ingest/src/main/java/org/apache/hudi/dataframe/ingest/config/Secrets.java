package org.apache.hudi.dataframe.ingest.config;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hudi.dataframe.ingest.api.IngestException;

/** Keeps the secrets of a properties file out of what a run prints and throws. */
public final class Secrets {
    private static final Pattern KEY = Pattern.compile(
            "(?i)secret|passw|pwd|token|jaas|credential|authorization|user\\.info|(access|api|account|private|keystore)[._-]?key");
    private static final Pattern URL_PASSWORD = Pattern.compile("(?<=://)([^/:@\\s]*):([^@\\s]+)@");
    private static final Pattern PARAMETER = Pattern.compile("(?i)(?:password|pwd|secret|token|sig)=([^&;\\s]+)");
    /** What a login configuration holds besides its secrets. */
    private static final Pattern PLAIN =
            Pattern.compile("(?i)username\\s*=\\s*\\S+|\\S+LoginModule|\\b(required|optional|password|true|false)\\b");

    private final Set<String> values =
            new TreeSet<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    /** The pattern is the session's own for secret keys. */
    Secrets(Map<String, String> properties, Pattern redacted) {
        properties.forEach((key, value) -> {
            // The name of a source says nothing about its settings.
            String setting = key.replaceFirst("^hoodie\\.ingest\\.source\\.\\w+\\.", "");
            if (isSecret(key) || redacted.matcher(setting).find()) {
                // A parser that refuses a value may quote any word of it.
                values.addAll(List.of(PLAIN.matcher(value).replaceAll(" ").split("[\\s=;\"']+", -1)));
            }
            URL_PASSWORD.matcher(value).results().forEach(found -> values.add(found.group(2)));
            PARAMETER.matcher(value).results().forEach(found -> values.add(found.group(1)));
        });
        values.removeIf(value -> value.length() < 3);
    }

    public static boolean isSecret(String key) {
        return KEY.matcher(key.replaceFirst("^hoodie\\.ingest\\.source\\.\\w+\\.", ""))
                .find();
    }

    public static String withoutPassword(String url) {
        return URL_PASSWORD.matcher(url).replaceAll("$1@");
    }

    public String hide(String text) {
        String hidden = text;
        for (String value : values) {
            hidden = hidden.replace(value, "***");
        }
        return hidden;
    }

    /** The failure as a user may see it. It keeps its cause unless that would show a secret. */
    public IngestException hide(Exception failure) {
        String trace = ExceptionUtils.getStackTrace(failure);
        return new IngestException(hide(FailureText.of(failure)), hide(trace).equals(trace) ? failure : null);
    }
}
