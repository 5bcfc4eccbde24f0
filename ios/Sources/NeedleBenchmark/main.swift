// Plays the workloads of scripts/benchmark/samples.py, from the file that it is given, and prints their samples.

import Foundation
import Needle

struct Workload: Decodable {
    enum Mode: String, Decodable { case fresh, conversation, extract }

    let mode: Mode
    let tools: String
    let facts: String
    let requests: [String]
    let index: String?
}

struct Sample: Encodable {
    let total: Double
    let core: Double?
}

struct Failure: Error {
    let response: NeedleResponse
}

func play(_ workload: Workload) async throws -> [Sample] {
    var samples: [Sample] = []
    var start = DispatchTime.now().uptimeNanoseconds
    func note(core: Double?) {
        samples.append(Sample(total: Double(DispatchTime.now().uptimeNanoseconds - start) / 1e6, core: core))
        start = DispatchTime.now().uptimeNanoseconds
    }

    if workload.mode == .extract {
        let extractor = try await NeedleExtractor<[String: NeedleValue]>(
            toolJSON: workload.tools, facts: workload.facts)
        for passage in workload.requests {
            _ = try await extractor.extract(from: passage)
            note(core: nil)
        }
        return samples
    }
    let options = NeedleOptions(toolIndex: workload.index.map { URL(fileURLWithPath: $0) })
    let agent = try await NeedleAgent(toolsJSON: workload.tools, facts: workload.facts, options: options)
    for request in workload.requests {
        let response = try await agent.complete(request)
        note(core: response.usage.latencyMilliseconds)
        guard response.success else { throw Failure(response: response) }
        if workload.mode == .fresh { try await agent.reset() }
        start = DispatchTime.now().uptimeNanoseconds
    }
    return samples
}

let file = try Data(contentsOf: URL(fileURLWithPath: CommandLine.arguments[1]))
var played: [[Sample]] = []
for workload in try JSONDecoder().decode([Workload].self, from: file) {
    played.append(try await play(workload))
}
print(String(decoding: try JSONEncoder().encode(played), as: UTF8.self))
