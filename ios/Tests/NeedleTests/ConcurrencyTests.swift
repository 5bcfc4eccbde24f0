import Foundation
import Needle
import Testing

private let cities = ["Oslo", "Madrid", "Rome", "Dublin", "Paris", "Lisbon", "Vienna", "Berlin"]

@Suite struct ConcurrencyTests {
    @Test func eightAgentsShareAModelWhileOneIsClosedMidCall() async throws {
        let (doomed, turn) = try await beginLongTurn()
        try await withThrowingTaskGroup(of: Void.self) { group in
            for (index, city) in cities.enumerated() {
                group.addTask {
                    let agent = try await NeedleAgent(tools: [weather()], options: .init(threads: 1 + index % 2))
                    #expect(try await agent.complete(request(for: city)).functionCalls == calls(for: city))
                }
            }
            doomed.close()
            try await group.waitForAll()
        }
        do {
            let response = try await turn.value
            #expect(response.errorCode == .cancelled)
        } catch NeedleError.closed {
            // On a busy machine the turn may not have begun.
        }
        #expect(await needleError { try await doomed.complete("hello") } == .closed)
        #expect(await needleError { try await doomed.reset() } == .closed)
        doomed.cancel()
        doomed.close()
    }

    @Test func runsOnOneAgentDoNotInterleave() async throws {
        let agent = try await NeedleAgent(tools: [weather { await Task.yield() }])
        try await withThrowingTaskGroup(of: Void.self) { group in
            for city in cities.prefix(4) {
                group.addTask {
                    let response = try await agent.run(request(for: city), minConfidence: 0) { _ in true }
                    #expect(response.results == [.string(city)])
                }
            }
            try await group.waitForAll()
        }
    }

    @Test func cancellingATaskStopsItsTurn() async throws {
        let (agent, turn) = try await beginLongTurn()
        turn.cancel()
        await #expect(throws: CancellationError.self) { try await turn.value }
        #expect(try await agent.complete(utf8: Data([0xFF])).errorCode == .invalidUTF8)
    }

    @Test func cancellingTheAgentEndsItsTurnWithAResponse() async throws {
        let (agent, turn) = try await beginLongTurn()
        agent.cancel()
        #expect(try await turn.value.errorCode == .cancelled)
    }

    /// These turns end at once, so that cancellations land before, within and after them.
    @Test func aCancellationNeverReachesTheNextTurn() async throws {
        let agent = try await NeedleAgent(tools: [weather()])
        for round in 0..<300 {
            let turn = Task { try await agent.complete(utf8: Data([0xFF])) }
            for _ in 0..<round % 10 { await Task.yield() }
            turn.cancel()
            _ = await turn.result
            try #require(try await agent.complete(utf8: Data([0xFF])).errorCode == .invalidUTF8)
        }
    }

    @Test func aWaitingTaskCanBeCancelledAlone() async throws {
        let (entered, released) = (Signal(), Signal())
        let tool = weather {
            entered.send()
            await released.wait()
        }
        let agent = try await NeedleAgent(tools: [tool])
        let run = Task { try await agent.run(request(for: "Oslo"), minConfidence: 0) }
        await entered.wait()
        let waiter = Task { try await agent.complete(request(for: "Rome")) }
        try await Task.sleep(nanoseconds: 20_000_000)
        waiter.cancel()
        await #expect(throws: CancellationError.self) { try await waiter.value }
        released.send()
        #expect(try await run.value.results == ["Oslo"])
    }

    @Test func aRunCancelledDuringApprovalExecutesNothing() async throws {
        let agent = try await NeedleAgent(tools: [weather { Issue.record("the tool was executed") }])
        let run = Task {
            try await agent.run(request(for: "Oslo"), minConfidence: 0) { _ in
                withUnsafeCurrentTask { $0?.cancel() }
                return true
            }
        }
        await #expect(throws: CancellationError.self) { try await run.value }
        #expect(try await agent.complete(request(for: "Rome")).functionCalls == calls(for: "Rome"))
    }

    @Test func aRunClosedDuringApprovalExecutesNothing() async throws {
        let agent = try await NeedleAgent(tools: [weather { Issue.record("the tool was executed") }])
        await #expect(throws: NeedleError.closed) {
            try await agent.run(request(for: "Oslo"), minConfidence: 0) { _ in
                agent.close()
                return true
            }
        }
    }

    @Test func aHookMaySetFactsButNotTakeATurn() async throws {
        let agent = try await NeedleAgent(tools: [weather()])
        let response = try await agent.run(request(for: "Oslo"), minConfidence: 0) { _ in
            try await agent.setFacts("location: garage")
            return await needleError { try await agent.complete("hello") } == .reentered
        }
        #expect(response.results == ["Oslo"])
    }

    /// The turn has thousands of tools to read before its request.
    private func beginLongTurn() async throws -> (NeedleAgent, Task<NeedleResponse, any Error>) {
        let description = String(repeating: "Does one of many things. ", count: 8)
        let tools = (0..<4096).map { #"{"name": "tool_\#($0)", "description": "\#(description)"}"# }
        let agent = try await NeedleAgent(toolsJSON: "[\(tools.joined(separator: ","))]")
        let turn = Task { try await agent.complete("hello") }
        try await Task.sleep(nanoseconds: 50_000_000)
        return (agent, turn)
    }
}
