package needle.sdk

/**
 * A function that the model may call. Any number of agents may share it.
 *
 * ```
 * val setTimer = Tool("set_timer", "Start a countdown timer.") {
 *     val minutes = required("minutes", int(1..600))
 *     handle { timers.start(minutes.value) }
 * }
 * ```
 */
public class Tool(public val name: String, description: String = "", define: ToolBuilder.() -> Unit = {}) {
    private val definition = ToolBuilder().apply(define)

    internal val declaration = keywords(
        "name" to name,
        "description" to description.ifEmpty { null },
        "parameters" to definition.schema,
        "confirm" to definition.confirm.takeIf { it },
        "allow_text" to definition.allowText.takeIf { it },
    )

    /** The declaration as JSON, for the tools of a test suite or a fine-tuning set. */
    public fun toJson(): String = jsonText(declaration)

    /** Calls the handler with the [Call.arguments] that [Needle.complete] proposed. */
    public suspend fun execute(arguments: Map<String, Any?>): Any? {
        val handler = checkNotNull(definition.handler) { "the tool $name has no handler" }
        return Arguments(arguments).handler()
    }
}

public class ToolBuilder internal constructor() : Parameters() {
    /** Whether [Needle.run] executes it only with approval. */
    public var confirm: Boolean = false

    /** Whether the agent may answer in prose, and say this tool's result in words. That needs a generator. */
    public var allowText: Boolean = false

    internal var handler: (suspend Arguments.() -> Any?)? = null

    /**
     * What the tool does. It may return a map, collection, array, string, number, boolean, enum, `JSONObject`,
     * `JSONArray`, null or `Unit`. Anything else is passed on as its `toString()`.
     */
    public fun handle(handler: suspend Arguments.() -> Any?) {
        this.handler = handler
    }
}
