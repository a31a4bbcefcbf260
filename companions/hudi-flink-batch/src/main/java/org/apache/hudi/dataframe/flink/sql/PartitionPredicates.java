package org.apache.hudi.dataframe.flink.sql;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.EQUALS;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.GREATER_THAN;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NOT_NULL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NULL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LESS_THAN;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.NOT_EQUALS;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.hudi.dataframe.flink.PartitionFilter;

/** Turns a SQL condition into a filter that drops a partition only if none of its rows can meet the condition. */
final class PartitionPredicates {
    static final PartitionFilter ALL = (path, values) -> true;

    /** The signs of left minus right for which each comparison holds. */
    private static final Map<FunctionDefinition, Set<Integer>> SIGNS = Map.of(
            EQUALS,
            Set.of(0),
            NOT_EQUALS,
            Set.of(-1, 1),
            LESS_THAN,
            Set.of(-1),
            LESS_THAN_OR_EQUAL,
            Set.of(-1, 0),
            GREATER_THAN,
            Set.of(1),
            GREATER_THAN_OR_EQUAL,
            Set.of(0, 1));

    private PartitionPredicates() {}

    static PartitionFilter of(ResolvedExpression condition) {
        if (!(condition instanceof CallExpression call)) {
            return ALL;
        }
        FunctionDefinition function = call.getFunctionDefinition();
        List<ResolvedExpression> operands = call.getResolvedChildren();
        if (function.equals(AND) || function.equals(OR)) {
            List<PartitionFilter> parts =
                    operands.stream().map(PartitionPredicates::of).toList();
            return function.equals(AND)
                    ? parts.stream().reduce(ALL, PartitionPredicates::both)
                    : (path, values) -> parts.stream().anyMatch(part -> part.keeps(path, values));
        }
        if ((function.equals(IS_NULL) || function.equals(IS_NOT_NULL))
                && operands.get(0) instanceof FieldReferenceExpression field) {
            String column = field.getName();
            boolean wantsNull = function.equals(IS_NULL);
            return (path, values) -> !values.containsKey(column) || (values.get(column) == null) == wantsNull;
        }
        Set<Integer> signs = SIGNS.get(function);
        return signs == null
                ? ALL
                : both(
                        comparison(operands.get(0), operands.get(1), signs, 1),
                        comparison(operands.get(1), operands.get(0), signs, -1));
    }

    static PartitionFilter both(PartitionFilter first, PartitionFilter second) {
        return (path, values) -> first.keeps(path, values) && second.keeps(path, values);
    }

    private static PartitionFilter comparison(
            ResolvedExpression left, ResolvedExpression right, Set<Integer> signs, int direction) {
        if (!(left instanceof FieldReferenceExpression field && right instanceof ValueLiteralExpression literal)) {
            return ALL;
        }
        Optional<?> constant =
                switch (literal.getOutputDataType().getLogicalType().getTypeRoot()) {
                    case CHAR, VARCHAR -> literal.getValueAs(String.class);
                    case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> literal.getValueAs(BigDecimal.class);
                    case DATE -> literal.getValueAs(LocalDate.class);
                    default -> Optional.empty();
                };
        if (constant.isEmpty()) {
            return ALL;
        }
        String column = field.getName();
        Object bound = constant.get();
        return (path, values) -> {
            Object value = values.get(column);
            return value == null
                    ? !values.containsKey(column)
                    : compare(value, bound)
                            .map(order -> signs.contains(direction * Integer.signum(order)))
                            .orElse(true);
        };
    }

    private static Optional<Integer> compare(Object value, Object bound) {
        if (value instanceof String text && bound instanceof String other) {
            // Flink compares by UTF-16 or by UTF-8, whichever form both strings happen to be in.
            int bytes = Arrays.compareUnsigned(
                    text.getBytes(StandardCharsets.UTF_8), other.getBytes(StandardCharsets.UTF_8));
            return Optional.of(bytes).filter(order -> Integer.signum(order) == Integer.signum(text.compareTo(other)));
        }
        if (value instanceof Number && bound instanceof BigDecimal other) {
            return Optional.of(new BigDecimal(value.toString()).compareTo(other));
        }
        if (value instanceof LocalDate date && bound instanceof LocalDate other) {
            return Optional.of(date.compareTo(other));
        }
        return Optional.empty();
    }
}
