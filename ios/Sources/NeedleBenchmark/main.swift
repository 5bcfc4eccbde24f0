// Times requests, for scripts/benchmark/swift.py. It reads a workload from standard input and prints the samples.

import Foundation
import Needle

struct Workload: Decodable {
    let tools: String
    let facts: String
    let requests: [String]
    let rounds: Int
}

/// One request, in milliseconds: around the `await`, and as the core reports it.
struct Sample: Encodable {
    let total: Double
    let core: Double
}

func measure(_ workload: Workload) async throws -> [Sample] {
    let agent = try await NeedleAgent(toolsJSON: workload.tools, facts: workload.facts)
    var samples: [Sample] = []
    for round in 0...workload.rounds {
        for request in workload.requests {
            try await agent.reset()
            let start = DispatchTime.now().uptimeNanoseconds
            let response = try await agent.complete(request)
            let total = Double(DispatchTime.now().uptimeNanoseconds - start) / 1e6
            if round > 0 {  // The first round also reads the tools.
                samples.append(Sample(total: total, core: response.usage.latencyMilliseconds))
            }
        }
    }
    return samples
}

let workload = try JSONDecoder().decode(Workload.self, from: FileHandle.standardInput.readToEnd() ?? Data())
print(String(decoding: try JSONEncoder().encode(await measure(workload)), as: UTF8.self))
