import Foundation
import Needle
import Testing

@Suite struct SetupTests {
    @Test func theBaseModelIsBundledAndShared() throws {
        #expect(try NeedleModel.base.info.kind == .reader)
        #expect(try NeedleModel.base === NeedleModel.base)
    }

    @Test(arguments: [0, 7, 4096, 1 << 22])
    func aTruncatedModelIsATypedError(length: Int) async throws {
        try await withTemporaryFile(baseBytes().prefix(length)) { url in
            guard case .invalidModel = await needleError({ try NeedleModel(contentsOf: url) }) else {
                Issue.record("the model was not refused as invalid")
                return
            }
        }
    }

    @Test func aMissingModelIsATypedError() async throws {
        try await withTemporaryFile { url in
            guard case .file(let message) = await needleError({ try NeedleModel(contentsOf: url) }) else {
                Issue.record("the file was not reported")
                return
            }
            #expect(message.contains(url.lastPathComponent))
        }
    }

    @Test func customWeightsAreUsedAndOutliveTheirModel() async throws {
        var bytes = try baseBytes()
        bytes[try #require(bytes.range(of: Data("calibration".utf8))).lowerBound] = UInt8(ascii: "x")
        try await withTemporaryFile(bytes) { url in
            let agent = try await NeedleAgent(tools: [weather()], options: .init(model: NeedleModel(contentsOf: url)))
            let response = try await agent.complete(request(for: "Oslo"))
            #expect(response.functionCalls == calls(for: "Oslo"))
            #expect(response.confidence == nil)
        }
    }

    @Test(.needsGenerator) func aModelOfTheWrongKindIsRefused() async throws {
        let generator = try NeedleOptions.withGenerator().generator
        #expect(generator?.info.kind == .generator)
        for options in [NeedleOptions(model: generator), NeedleOptions(generator: try .base)] {
            guard case .invalidModel = await needleError({ try await NeedleAgent(options: options) }) else {
                Issue.record("the model was not refused as invalid")
                continue
            }
        }
    }

    @Test func theToolIndexIsKept() async throws {
        try await withTemporaryFile { url in
            _ = try await NeedleAgent(tools: [weather()], options: .init(toolIndex: url))
            #expect(FileManager.default.fileExists(atPath: url.path))
        }
    }

    @Test func kernelsAreChosenByName() async throws {
        #expect(try await NeedleAgent(options: .init(kernels: "reference")).kernels == "reference")
    }

    @Test func badArgumentsAreNamed() async throws {
        let agent = try await NeedleAgent(tools: [weather()])
        let address = try #require(URL(string: "needle:weights"))
        let attempts: [(String, () async throws -> Any)] = [
            ("threads", { try await NeedleAgent(options: .init(threads: 0)) }),
            ("temperature", { try await NeedleAgent(options: .init(temperature: -1)) }),
            ("file URL", { try NeedleModel(contentsOf: address) }),
            ("date", { try await agent.setFacts("date: soon") }),
            ("maxNewTokens", { try await agent.complete("hello", maxNewTokens: .max) }),
            ("maxNewTokens", { try await agent.stream("hello", maxNewTokens: -1).drain() }),
            ("maxSteps", { try await agent.run("hello", maxSteps: -1) }),
            ("minConfidence", { try await agent.run("hello", minConfidence: .nan) }),
        ]
        for (name, attempt) in attempts {
            guard case .invalidArgument(let message) = await needleError(attempt) else {
                Issue.record("\(name) was not refused")
                continue
            }
            #expect(message.contains(name))
        }
    }

    private func baseBytes() throws -> Data {
        try Data(contentsOf: NeedleModel.base.url)
    }
}
