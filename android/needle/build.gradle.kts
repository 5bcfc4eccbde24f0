import org.jetbrains.kotlin.gradle.dsl.JvmTarget
import org.jetbrains.kotlin.gradle.dsl.KotlinVersion

// scripts/build_android.py builds the same AAR without Gradle. Keep the two in step.
plugins {
    id("com.android.library")
    id("org.jetbrains.kotlin.android")
}

group = "needle.sdk"
version = "0.1.0"

android {
    namespace = "needle.sdk"
    compileSdk = 36

    defaultConfig {
        minSdk = 24
        consumerProguardFiles("consumer-rules.pro")
        ndk { abiFilters += listOf("arm64-v8a", "armeabi-v7a", "x86_64") }
        externalNativeBuild { cmake { targets += "needle_jni" } }
    }

    externalNativeBuild { cmake { path = file("src/main/cpp/CMakeLists.txt") } }

    // The base model. SwiftPM needs it inside its own target, so the one copy lives there.
    sourceSets { getByName("main") { assets.srcDir("../../ios/Sources/Needle/Resources") } }

    compileOptions {
        sourceCompatibility = JavaVersion.VERSION_1_8
        targetCompatibility = JavaVersion.VERSION_1_8
    }
}

kotlin {
    explicitApi()
    coreLibrariesVersion = "2.1.0"
    compilerOptions {
        jvmTarget.set(JvmTarget.JVM_1_8)
        languageVersion.set(KotlinVersion.KOTLIN_2_1)
    }
}

dependencies {
    api("org.jetbrains.kotlinx:kotlinx-coroutines-android:1.8.0")
}
