# JNI finds these functions by name. The library uses no reflection, and its C never calls Kotlin.
-keepclasseswithmembernames class needle.sdk.Native {
    native <methods>;
}
