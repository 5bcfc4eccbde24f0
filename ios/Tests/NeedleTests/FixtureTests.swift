import Foundation
import Needle
import Testing

@Suite struct FixtureTests {
    @Test(arguments: try Fixture.all().filter { !$0.generator })
    func calls(_ fixture: Fixture) async throws {
        try await check(fixture, options: .init())
    }

    @Test(.needsGenerator, arguments: try Fixture.all().filter(\.generator))
    func prose(_ fixture: Fixture) async throws {
        try await check(fixture, options: .withGenerator())
    }

    @Test(arguments: [
        (#"{"a": null}"#, "{}"),
        (#"{"$exact": {"a": {}}}"#, #"{"a": {"b": 1}}"#),
        ("[1]", "[1, 2]"),
        ("9007199254740993", "9007199254740992"),
        ("1", "true"),
        (#""\u00e9""#, #""e\u0301""#),
        (#"{"$any": [1, 2]}"#, "3"),
        (#"{"$contains": "a"}"#, #""A""#),
        (#"{"$between": [0, 1]}"#, "1.5"),
    ])
    func aMismatchIsNoticed(expected: String, actual: String) throws {
        let values = try JSONDecoder().decode([NeedleValue].self, from: Data("[\(expected), \(actual)]".utf8))
        #expect(values[0].differences(from: values[1]).count == 1)
    }

    private func check(_ fixture: Fixture, options: NeedleOptions) async throws {
        let player: Player
        do {
            player = try await Player(fixture, options: options)
        } catch NeedleError.invalidSchema(let message) where !fixture.error.isEmpty {
            #expect(fixture.error.allSatisfy { message.contains($0) }, "\(message)")
            return try keep([], of: fixture)
        }
        #expect(fixture.error.isEmpty, "the tools were accepted")
        var outcomes: [NeedleValue] = []
        for (index, step) in fixture.steps.enumerated() {
            outcomes.append(try await player.play(step))
            let differences = step.expect.differences(from: outcomes[index], at: "step \(index + 1)")
            #expect(differences.isEmpty)
        }
        try keep(outcomes, of: fixture)
    }

    /// For tests/ios, which compares them with Python's.
    private func keep(_ outcomes: [NeedleValue], of fixture: Fixture) throws {
        guard let folder = ProcessInfo.processInfo.environment["NEEDLE_TEST_OUTCOMES"] else { return }
        try JSONEncoder().encode([fixture.name: outcomes]).write(to: URL(fileURLWithPath: "\(folder)/\(UUID()).json"))
    }
}

/// Takes a fixture's steps through the public API.
private struct Player {
    let fixture: Fixture
    let app = ScriptedApp()
    let agent: NeedleAgent

    init(_ fixture: Fixture, options: NeedleOptions) async throws {
        self.fixture = fixture
        agent = try await NeedleAgent(toolsJSON: fixture.tools.text, facts: fixture.system.text, options: options) {
            [app] in try await app.execute($0)
        }
    }

    func play(_ step: Fixture.Step) async throws -> NeedleValue {
        let limit = step.maxNewTokens ?? 256
        if let text = step.query?.text {
            if step.stream == true { return try await outcome(of: agent.stream(text, maxNewTokens: limit)) }
            return try await outcome(of: agent.complete(text, maxNewTokens: limit))
        } else if let digits = step.queryHex.map({ Array($0) }) {
            let bytes = stride(from: 0, to: digits.count, by: 2).compactMap {
                UInt8(String(digits[$0...$0 + 1]), radix: 16)
            }
            return try await outcome(of: agent.complete(utf8: Data(bytes)))
        } else if let json = step.submit.map({ Data($0.text.utf8) }) {
            if step.stream == true {
                return try await outcome(of: agent.stream(submittingJSON: json, maxNewTokens: limit))
            }
            return try await outcome(of: agent.submit(json: json, maxNewTokens: limit))
        } else if let text = step.run?.text {
            await app.begin(step)
            let hook: @Sendable (NeedleCall) async throws -> Bool = { [app] in await app.approve($0) }
            let response = try await agent.run(
                text, minConfidence: step.minConfidence ?? 0.7, maxSteps: step.maxSteps ?? 8, maxNewTokens: limit,
                approve: step.approve == nil ? nil : hook)
            return try await outcome(of: response, adding: ["executed": json(app.executed), "asked": json(app.asked)])
        } else if let text = step.extract?.text {
            let extractor = try await NeedleExtractor(
                NeedleValue.self, toolJSON: fixture.tools.text, facts: fixture.system.text)
            return ["record": try await extractor.extract(from: text) ?? .null]
        } else if let facts = step.facts?.text {
            try await agent.setFacts(facts)
        } else if step.reset == true {
            try await agent.reset()
        } else {
            try #require(step.cancel == true, "the step is unknown")
            agent.cancel()
        }
        return [:]
    }

    private func outcome(of stream: NeedleStream) async throws -> NeedleValue {
        let (pieces, response) = try await stream.drain()
        #expect(!pieces.contains(""))
        if let text = response.text { #expect(Array(pieces.joined().utf8) == Array(text.utf8)) }
        return try outcome(of: response, adding: ["pieces": .integer(Int64(pieces.count))])
    }

    /// Turns the typed response back into an envelope, so that every property is checked.
    private func outcome(of response: NeedleResponse, adding more: [String: NeedleValue] = [:]) throws -> NeedleValue {
        var members: [String: NeedleValue] = ["error": .null, "error_code": .null, "confidence": .null]
        members.merge(try #require(json(response).object)) { $1 }
        return .object(members.merging(more) { $1 })
    }

    private func json(_ value: some Encodable) throws -> NeedleValue {
        try JSONDecoder().decode(NeedleValue.self, from: JSONEncoder().encode(value))
    }
}

/// The handlers and the approval hook of a `run` step.
private actor ScriptedApp {
    private var step: Fixture.Step?
    private(set) var executed: [NeedleCall] = []
    private(set) var asked: [NeedleCall] = []

    func begin(_ step: Fixture.Step) {
        (self.step, executed, asked) = (step, [], [])
    }

    func approve(_ call: NeedleCall) -> Bool {
        asked.append(call)
        return step?.approve == true
    }

    func execute(_ call: NeedleCall) throws -> NeedleValue {
        executed.append(call)
        let script = step?.handlers?[call.name]
        if let message = script?["raises"]?.string { throw Failure(message) }
        return script?["returns"] ?? .null
    }
}
