package needle.sdk

/** What to extract from a passage, and how to make a [T] of it. */
public class RecordType<out T : Any> internal constructor(
    internal val declaration: String,
    internal val build: (Map<String, Any?>) -> T,
)

/**
 * Declares a record's fields. [define] ends with [RecordBuilder.build]:
 *
 * ```
 * val contact = record("Contact") {
 *     val name = required("name", string())
 *     build { Contact(name.value) }
 * }
 * ```
 */
public fun <T : Any> record(
    name: String,
    description: String = "",
    define: RecordBuilder.() -> ValueType<T>,
): RecordType<T> {
    val type = RecordBuilder().define()
    val tool = keywords("name" to name, "description" to description.ifEmpty { null }, "parameters" to type.schema)
    return RecordType(jsonText(tool), type.decode)
}

/** A record that is declared as one tool in JSON, and read as a map. */
public fun jsonRecord(json: String): RecordType<Map<String, Any?>> = RecordType(json) { it }

public class RecordBuilder internal constructor() : Parameters() {
    /** Makes the value from the fields declared above. */
    @Suppress("UNCHECKED_CAST") // It passed the schema of an object.
    public fun <T> build(make: Arguments.() -> T): ValueType<T> =
        ValueType(schema) { Arguments(it as Map<String, Any?>).make() }
}
