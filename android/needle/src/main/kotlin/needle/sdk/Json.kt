package needle.sdk

import org.json.JSONArray
import org.json.JSONObject

// Between Android's org.json and plain Kotlin values: Map, List, String, Long, Double, Boolean and null.

internal fun JSONObject.toPlain(): Map<String, Any?> = mapMembers { plain(get(it)) }

internal fun JSONArray.toPlain(): List<Any?> = List(length()) { plain(get(it)) }

internal inline fun <T> JSONObject.mapMembers(read: (key: String) -> T): Map<String, T> =
    buildMap { for (key in this@mapMembers.keys()) put(key, read(key)) }

internal inline fun <T> JSONArray.mapObjects(read: (JSONObject) -> T): List<T> =
    List(length()) { read(getJSONObject(it)) }

internal fun <E : Enum<E>> JSONObject.getEnum(key: String, entries: List<E>): E {
    val name = getString(key)
    return entries.first { it.name.equals(name, ignoreCase = true) }
}

private fun plain(json: Any): Any? = when (json) {
    JSONObject.NULL -> null
    is JSONObject -> json.toPlain()
    is JSONArray -> json.toPlain()
    is Int -> json.toLong()
    else -> json
}

/** The nearest thing that JSON can hold. What has no such form becomes its `toString()`. */
internal fun jsonText(value: Any?): String = when (val json = wrap(value)) {
    is String -> JSONObject.quote(json)
    else -> json.toString()
}

private fun wrap(value: Any?): Any = when (value) {
    null, Unit, JSONObject.NULL -> JSONObject.NULL
    is Boolean, is JSONObject, is JSONArray -> value
    is Number -> if (value.toDouble().isFinite()) value else JSONObject.NULL
    is Map<*, *> -> JSONObject().apply { for ((key, member) in value) put(key.toString(), wrap(member)) }
    is Collection<*> -> JSONArray().apply { for (item in value) put(wrap(item)) }
    is Sequence<*> -> wrap(value.toList())
    is Array<*> -> wrap(value.asList())
    is IntArray -> wrap(value.asList())
    is LongArray -> wrap(value.asList())
    is FloatArray -> wrap(value.asList())
    is DoubleArray -> wrap(value.asList())
    is BooleanArray -> wrap(value.asList())
    is Enum<*> -> value.label
    else -> value.toString()
}

/** `LIVING_ROOM` is `living_room`, in schemas and results alike. */
internal val Enum<*>.label: String get() = name.lowercase()
