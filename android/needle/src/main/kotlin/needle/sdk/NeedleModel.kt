package needle.sdk

import android.content.Context
import android.content.res.AssetFileDescriptor
import java.io.File
import java.io.FileNotFoundException
import java.io.IOException
import java.util.logging.Logger

/** A model file, mapped read-only. Any number of agents may share it, and they keep working after it is closed. */
public class NeedleModel private constructor(address: Long) : AutoCloseable {
    internal val handle = Handle("model", address, Native::modelClose)
    private val description = output(Native.modelDescribe(address))

    public val name: String = description.getString("name")
    public val version: String = description.getString("version")

    /** Whether it writes prose, and so belongs in [NeedleOptions.generator]. */
    public val isGenerator: Boolean = description.getString("kind") == "generator"

    /** Whether responses have a [Response.confidence]. */
    public val isCalibrated: Boolean = description.getBoolean("calibrated")

    init {
        if (!isGenerator && !isCalibrated) {
            Logger.getLogger("Needle").warning("$name is not calibrated, so confidence is null: see `needle calibrate`")
        }
    }

    override fun close(): Unit = handle.close()

    /** Each function throws [FileAccessException] or [InvalidModelException] if it cannot open the model. */
    public companion object {
        /** The base model, which the library adds to the app's assets. */
        public suspend fun bundled(context: Context): NeedleModel = fromAsset(context, "needle-base.safetensors")

        /** Maps an asset straight from the APK. A compressed one is unpacked first, once for each app update. */
        public suspend fun fromAsset(context: Context, name: String): NeedleModel = opening {
            try {
                context.openStoredAsset(name)?.use(::map) ?: map(context.unpackAsset(name))
            } catch (cause: IOException) {
                throw FileAccessException("cannot read the asset $name: $cause", cause)
            }
        }

        /** The file must not change while the model is open. */
        public suspend fun fromFile(file: File): NeedleModel = opening { map(file) }

        /** Maps part of an open file, whose length must be known. The caller keeps [descriptor] and may close it. */
        public suspend fun fromDescriptor(descriptor: AssetFileDescriptor): NeedleModel = opening { map(descriptor) }

        private fun map(file: File) = NeedleModel(
            constructed { address, message -> Native.modelOpen(file.path.encodeToByteArray(), address, message) },
        )

        private fun map(part: AssetFileDescriptor) = NeedleModel(
            constructed { address, message ->
                Native.modelOpenDescriptor(
                    part.parcelFileDescriptor.fd,
                    part.startOffset,
                    part.length,
                    address,
                    message,
                )
            },
        )
    }
}

/** Null if the asset is compressed or absent: Android throws the same for both. */
private fun Context.openStoredAsset(name: String): AssetFileDescriptor? = try {
    assets.openFd(name)
} catch (_: FileNotFoundException) {
    null
}

/** Android empties the code cache when the app is updated, so a copy there is never stale. It appears whole or not. */
private fun Context.unpackAsset(name: String): File {
    val copy = File(codeCacheDir, "needle/$name")
    if (copy.exists()) return copy
    assets.open(name).use { asset ->
        copy.parentFile?.mkdirs()
        val draft = File.createTempFile("unpacking", null, copy.parentFile)
        try {
            draft.outputStream().use {
                asset.copyTo(it)
                it.fd.sync()
            }
            if (!draft.renameTo(copy)) throw IOException("cannot create $copy")
        } finally {
            draft.delete()
        }
    }
    return copy
}
