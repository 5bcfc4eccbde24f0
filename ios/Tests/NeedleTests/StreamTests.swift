import Needle
import Testing

private let prompt = "Tell me a short joke."

@Suite struct StreamTests {
    @Test func aTurnWithoutProseIsOneElement() async throws {
        let agent = try await NeedleAgent(tools: [weather()])
        let (pieces, response) = try await agent.stream(request(for: "Oslo")).drain()
        #expect(pieces.isEmpty)
        #expect(response.functionCalls == calls(for: "Oslo"))
        #expect(try await agent.stream(submitting: ["sky": "clear"]).drain().response.type == .respond)
    }

    @Test(.needsGenerator) func anAbandonedStreamLeavesItsSuccessorAlone() async throws {
        let agent = try await NeedleAgent(options: .withGenerator())
        var first = agent.stream(prompt).makeAsyncIterator()
        let piece = try await first.next()
        try await agent.reset()
        var second = agent.stream(prompt).makeAsyncIterator()
        #expect(try await second.next() == piece)

        #expect(await needleError { try await first.next() } == .streamAbandoned)
        #expect(try await first.next() == nil)
        guard case .text = try await second.next() else {
            Issue.record("the second stream ended")
            return
        }

        agent.cancel()
        guard case .done(let response) = try await second.next() else {
            Issue.record("the stream went on")
            return
        }
        #expect(response.errorCode == .cancelled)
    }

    @Test(.needsGenerator) func cancellingATaskEndsItsStream() async throws {
        let agent = try await NeedleAgent(options: .withGenerator())
        let reading = Task {
            for try await _ in agent.stream(prompt) { withUnsafeCurrentTask { $0?.cancel() } }
        }
        await #expect(throws: CancellationError.self) { try await reading.value }
        #expect(try await agent.complete(prompt, maxNewTokens: 1).type == .answer)
    }

    @Test(.needsGenerator) func theSeedDecidesSampledProse() async throws {
        var texts: [String?] = []
        for seed: UInt64 in [1, 1, 2] {
            let agent = try await NeedleAgent(options: .withGenerator(temperature: 5, seed: seed))
            texts.append(try await agent.complete("Hi", maxNewTokens: 4).text)
        }
        #expect(texts[0] == texts[1])
        #expect(texts[0] != texts[2])
    }
}
