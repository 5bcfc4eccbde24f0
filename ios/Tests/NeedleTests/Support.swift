import Foundation
import Needle
import Testing

private let generatorPath = ProcessInfo.processInfo.environment["NEEDLE_TEST_GENERATOR"] ?? ""

extension Trait where Self == ConditionTrait {
    static var needsGenerator: Self { .enabled(if: !generatorPath.isEmpty, "NEEDLE_TEST_GENERATOR is not set") }
}

extension NeedleOptions {
    static func withGenerator(temperature: Double = 0, seed: UInt64 = 0) throws -> Self {
        let generator = try NeedleModel(contentsOf: URL(fileURLWithPath: generatorPath))
        return Self(generator: generator, temperature: temperature, seed: seed)
    }
}

extension NeedleStream {
    func drain() async throws -> (pieces: [String], response: NeedleResponse) {
        var pieces: [String] = []
        var last: NeedleResponse?
        for try await element in self {
            #expect(last == nil, "an element came after the response")
            switch element {
            case .text(let piece): pieces.append(piece)
            case .done(let response): last = response
            }
        }
        return (pieces, try #require(last))
    }
}

struct Failure: LocalizedError, Equatable {
    let errorDescription: String?

    init(_ message: String) {
        errorDescription = message
    }
}

/// A tool made of a closure.
struct TestTool<Arguments: Decodable & Sendable, Output: Encodable & Sendable>: NeedleTool {
    let name: String
    let description: String
    let parameters: NeedleSchema
    var needsApproval = false
    var allowsText = false
    let body: @Sendable (Arguments) async throws -> Output

    func call(arguments: Arguments) async throws -> Output {
        try await body(arguments)
    }
}

struct Place: Codable, Equatable {
    let city: String
}

/// Returns the city that it was given, after `body`.
func weather(_ body: @escaping @Sendable () async throws -> Void = {}) -> TestTool<Place, String> {
    TestTool(name: "get_weather", description: "Get the current weather in a city.", parameters: ["city": .string()]) {
        try await body()
        return $0.city
    }
}

func request(for city: String) -> String {
    "what's the weather in \(city)"
}

func calls(for city: String) -> [NeedleCall] {
    [NeedleCall(name: "get_weather", arguments: ["city": .string(city)])]
}

/// Lets one task wait for another.
struct Signal {
    private let channel = AsyncStream.makeStream(of: Never.self)

    func send() {
        channel.continuation.finish()
    }

    /// Also returns when the task is cancelled.
    func wait() async {
        for await _ in channel.stream {}
    }
}

/// The error that `body` throws, if it is the package's.
func needleError(_ body: () async throws -> some Any) async -> NeedleError? {
    do {
        _ = try await body()
        return nil
    } catch {
        return error as? NeedleError
    }
}

func withTemporaryFile(_ contents: Data? = nil, _ body: (URL) async throws -> Void) async throws {
    let url = FileManager.default.temporaryDirectory.appendingPathComponent("needle é \(UUID())")
    defer { try? FileManager.default.removeItem(at: url) }
    try contents?.write(to: url)
    try await body(url)
}
