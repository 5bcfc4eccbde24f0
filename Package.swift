// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "Needle",
    platforms: [.iOS(.v15), .macOS(.v12)],
    products: [.library(name: "Needle", targets: ["Needle"])],
    targets: [
        .target(
            name: "CNeedle",
            path: "core",
            sources: ["src"],
            cSettings: [.headerSearchPath("src")],
            linkerSettings: [.linkedLibrary("m", .when(platforms: [.linux]))]
        ),
        .target(
            name: "Needle",
            dependencies: ["CNeedle"],
            path: "ios/Sources/Needle",
            resources: [.copy("Resources/needle-base.safetensors"), .copy("PrivacyInfo.xcprivacy")]
        ),
        .executableTarget(name: "NeedleBenchmark", dependencies: ["Needle"], path: "ios/Sources/NeedleBenchmark"),
        .testTarget(
            name: "NeedleTests",
            dependencies: ["Needle"],
            path: "ios/Tests/NeedleTests",
            resources: [.copy("fixtures.json")]
        ),
    ],
    cLanguageStandard: .c11
)
