package android.content

import android.content.res.AssetManager
import java.io.File

/** As much of Android's as the library uses. The classes of android.jar cannot run on a JVM. */
class Context(apk: File, val codeCacheDir: File) {
    val assets = AssetManager(apk)
}
