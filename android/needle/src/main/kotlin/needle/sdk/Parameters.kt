package needle.sdk

@DslMarker
public annotation class NeedleDsl

/** A JSON Schema, and the way from a value that passed it to a [T]. */
public class ValueType<out T> internal constructor(
    internal val schema: Map<String, Any?>,
    internal val decode: (Any) -> T,
) {
    /** The same schema, read as another type: `string(format = "date").map(LocalDate::parse)`. */
    public fun <R> map(transform: (T) -> R): ValueType<R> = ValueType(schema) { transform(decode(it)) }
}

/** A declared parameter, whose [Arguments.value] is a [T]. */
public class Parameter<out T> internal constructor(internal val read: (Map<String, Any?>) -> T)

/** The arguments of one call. */
@NeedleDsl
public class Arguments internal constructor(private val arguments: Map<String, Any?>) {
    public val <T> Parameter<T>.value: T get() = read(arguments)
}

/** Declares the parameters of a tool, or the fields of a record or an object. */
@NeedleDsl
public sealed class Parameters {
    private val properties = mutableMapOf<String, Any>()
    private val required = mutableListOf<String>()

    internal val schema: Map<String, Any?>
        get() = mapOf("type" to "object", "properties" to properties, "required" to required)

    /** Without evidence for it, the call is withheld. */
    public fun <T> required(name: String, type: ValueType<T>, description: String? = null): Parameter<T> {
        declare(name, type, description)
        required += name
        return Parameter { type.decode(requireNotNull(it[name]) { "the argument $name is missing" }) }
    }

    /** Without evidence for it, its value is null. */
    public fun <T> optional(name: String, type: ValueType<T>, description: String? = null): Parameter<T?> {
        declare(name, type, description)
        return Parameter { it[name]?.let(type.decode) }
    }

    /** Words copied from the request, or with a [format] such as `date`, `time` or `date-time`, their ISO form. */
    public fun string(
        format: String? = null,
        pattern: String? = null,
        minLength: Int? = null,
        maxLength: Int? = null,
    ): ValueType<String> =
        type("string", "format" to format, "pattern" to pattern, "minLength" to minLength, "maxLength" to maxLength) {
            it as String
        }

    public fun int(range: IntRange = Int.MIN_VALUE..Int.MAX_VALUE, multipleOf: Int? = null): ValueType<Int> =
        long(range.first.toLong()..range.last, multipleOf?.toLong()).map { it.toInt() }

    public fun long(range: LongRange = Long.MIN_VALUE..Long.MAX_VALUE, multipleOf: Long? = null): ValueType<Long> =
        type("integer", "minimum" to range.first, "maximum" to range.last, "multipleOf" to multipleOf) {
            (it as Number).toLong()
        }

    public fun double(
        minimum: Double? = null,
        maximum: Double? = null,
        exclusiveMinimum: Double? = null,
        exclusiveMaximum: Double? = null,
        multipleOf: Double? = null,
    ): ValueType<Double> = type(
        "number",
        "minimum" to minimum,
        "maximum" to maximum,
        "exclusiveMinimum" to exclusiveMinimum,
        "exclusiveMaximum" to exclusiveMaximum,
        "multipleOf" to multipleOf,
    ) { (it as Number).toDouble() }

    public fun boolean(): ValueType<Boolean> = type("boolean") { it as Boolean }

    public fun choice(vararg options: String): ValueType<String> = choice(options.asList()) { it }

    /** One of an enum's [entries]. The model sees their names, in lower case. */
    public fun <E : Enum<E>> choice(entries: Iterable<E>): ValueType<E> = choice(entries) { it.label }

    /** One of any [options], such as the user's playlists. The model sees each one's [label]. */
    public fun <T> choice(options: Iterable<T>, label: (T) -> String): ValueType<T> {
        val byLabel = options.groupBy(label)
        for ((name, alike) in byLabel) require(alike.size == 1) { "${alike.size} options have the label $name" }
        return type("string", "enum" to byLabel.keys) { byLabel.getValue(it as String).single() }
    }

    public fun <T> list(
        item: ValueType<T>,
        minItems: Int? = null,
        maxItems: Int? = null,
        unique: Boolean = false,
    ): ValueType<List<T>> = type(
        "array",
        "items" to item.schema,
        "minItems" to minItems,
        "maxItems" to maxItems,
        "uniqueItems" to unique.takeIf { it },
    ) { items -> (items as List<*>).map { item.decode(checkNotNull(it)) } }

    /** A nested object. [define] declares its fields, and ends with [RecordBuilder.build]. */
    public fun <T> objectOf(define: RecordBuilder.() -> ValueType<T>): ValueType<T> = RecordBuilder().define()

    private fun declare(name: String, type: ValueType<*>, description: String?) {
        require(name !in properties) { "the parameter $name is declared twice" }
        properties[name] = type.schema + keywords("description" to description)
    }

    private fun <T> type(name: String, vararg rules: Pair<String, Any?>, decode: (Any) -> T) =
        ValueType(keywords("type" to name, *rules), decode)
}

/** Those that are set. */
internal fun keywords(vararg all: Pair<String, Any?>): Map<String, Any?> = all.toMap().filterValues { it != null }
