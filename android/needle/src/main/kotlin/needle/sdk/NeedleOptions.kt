package needle.sdk

import org.json.JSONArray
import org.json.JSONException
import org.json.JSONObject
import org.json.JSONTokener
import java.io.File

/** An agent's tools and settings. */
@NeedleDsl
public class NeedleOptions internal constructor() {
    /** Such as `date: 2027-03-09 Tue 14:30; locale: en-US; location: garage`. With no date, the clock is read. */
    public var facts: String = ""

    /** Writes the prose of [Response.Answer] and [Response.Text]. */
    public var generator: NeedleModel? = null

    /** Of prose. At 0 the likeliest token is always taken. */
    public var temperature: Double = 0.0

    /** Above temperature 0, the same seed and conversation give the same prose. */
    public var seed: Long = 0

    /** How many threads share a turn. The results do not depend on it. */
    public var threads: Int = 1

    /** A file that keeps the index of a large catalogue between launches. */
    public var toolIndex: File? = null

    /** The bound on the memory that encoded tools take. */
    public var cacheBytes: Int = 16 shl 20

    /** A kernel set by name, in place of the fastest that the processor has. */
    public var kernels: String? = null

    private val tools = mutableListOf<Tool>()
    private var json: String? = null
    private var jsonHandler: (suspend (Call) -> Any?)? = null

    /** Declares a tool in place. */
    public fun tool(name: String, description: String = "", define: ToolBuilder.() -> Unit = {}) {
        tools += Tool(name, description, define)
    }

    public fun tools(vararg tools: Tool): Unit = tools(tools.asList())

    public fun tools(tools: Iterable<Tool>) {
        this.tools += tools
    }

    /** Declares tools in any JSON shape that the core reads, such as an MCP server's list. They share [handler]. */
    public fun jsonTools(json: String, handler: (suspend (Call) -> Any?)? = null) {
        check(this.json == null) { "jsonTools may be called once: put every declaration in one array" }
        this.json = json
        jsonHandler = handler
    }

    internal fun declarations(): String {
        val declared = tools.map { it.declaration }
        val json = json ?: return jsonText(declared)
        return if (declared.isEmpty()) json else jsonText(declared + toolsIn(json))
    }

    internal fun dispatcher(): suspend (Call) -> Any? {
        val byName = tools.associateBy { it.name }
        val others = jsonHandler ?: { error("the tool ${it.name} has no handler") }
        return { call -> if (call.name in byName) byName.getValue(call.name).execute(call.arguments) else others(call) }
    }
}

private fun toolsIn(json: String): List<Any?> = try {
    val parsed = JSONTokener(json).nextValue()
    val list = parsed as? JSONArray ?: (parsed as? JSONObject)?.optJSONArray("tools")
    list?.toPlain() ?: listOf(parsed)
} catch (cause: JSONException) {
    throw InvalidSchemaException("the tools are not JSON: ${cause.message}")
}
