package needle.sdk

/** Why a model, an agent or a record could not be made. What goes wrong within a turn is a [Response.Failure]. */
public sealed class NeedleException(message: String, cause: Throwable? = null) : RuntimeException(message, cause)

/** A tool cannot be compiled. The message gives the tool, the path in its schema and the cause. */
public class InvalidSchemaException internal constructor(message: String) : NeedleException(message)

/** A file is damaged, or is not the kind of model that is needed. */
public class InvalidModelException internal constructor(message: String) : NeedleException(message)

/** A model or a tool index cannot be read or written. */
public class FileAccessException internal constructor(message: String, cause: Throwable? = null) :
    NeedleException(message, cause)

/** A passage could not be read: it is too large, for instance. */
public class ExtractionException internal constructor(public val code: ErrorCode, message: String) :
    NeedleException(message)
