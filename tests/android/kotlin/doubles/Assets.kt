package android.content.res

import android.os.ParcelFileDescriptor
import java.io.ByteArrayInputStream
import java.io.Closeable
import java.io.File
import java.io.FileNotFoundException
import java.io.InputStream
import java.nio.ByteBuffer
import java.nio.ByteOrder
import java.util.zip.ZipEntry
import java.util.zip.ZipFile

class AssetFileDescriptor(val parcelFileDescriptor: ParcelFileDescriptor, val startOffset: Long, val length: Long) :
    Closeable by parcelFileDescriptor

/** Reads a real APK. As on Android, only a stored asset has a descriptor. */
class AssetManager(private val apk: File) {
    var streamsOpened = 0
        private set

    fun open(name: String): InputStream = ZipFile(apk).use {
        streamsOpened++
        ByteArrayInputStream(it.getInputStream(it.asset(name)).readBytes())
    }

    fun openFd(name: String): AssetFileDescriptor {
        val entry = ZipFile(apk).use { it.asset(name) }
        if (entry.method != ZipEntry.STORED) throw FileNotFoundException("$name is compressed")
        // A local header ends with the length of its extra field, then the name, then that field.
        val bytes = apk.readBytes()
        val nameStart = String(bytes, Charsets.ISO_8859_1).indexOf(entry.name)
        val extra = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getShort(nameStart - 2)
        return AssetFileDescriptor(
            ParcelFileDescriptor(apk),
            nameStart.toLong() + entry.name.length + extra,
            entry.size,
        )
    }

    private fun ZipFile.asset(name: String) = getEntry("assets/$name") ?: throw FileNotFoundException(name)
}
