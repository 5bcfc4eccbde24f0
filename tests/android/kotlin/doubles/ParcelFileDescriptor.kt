package android.os

import java.io.Closeable
import java.io.File
import java.io.FileDescriptor

class ParcelFileDescriptor(file: File) : Closeable {
    private val stream = file.inputStream()

    val fd: Int get() = FileDescriptor::class.java.getDeclaredField("fd").apply {
        isAccessible = true
    }.getInt(stream.fd)

    override fun close() = stream.close()
}
