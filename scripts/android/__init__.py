"""Builds the Android library without Gradle: for scripts/build_android.py, the tests and the benchmark."""
