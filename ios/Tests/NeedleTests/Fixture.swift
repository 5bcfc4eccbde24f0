// The contract fixtures and their rules for matching, which tests/fixtures/README.md describes.

import Foundation
import Needle
import Testing

struct Fixture: Decodable, CustomTestStringConvertible {
    let name: String
    let tools: BuiltString
    let system: BuiltString
    let generator: Bool
    let error: [String]
    let steps: [Step]

    var testDescription: String { name }

    static func all() throws -> [Fixture] {
        let url = try #require(Bundle.module.url(forResource: "fixtures", withExtension: "json"))
        return try JSONDecoder().decode([Fixture].self, from: Data(contentsOf: url))
    }

    struct Step: Decodable {
        let query, submit, run, extract, facts: BuiltString?
        let queryHex: String?
        let reset, cancel, stream, approve: Bool?
        let handlers: NeedleValue?
        let minConfidence: Double?
        let maxSteps, maxNewTokens: Int?
        let expect: NeedleValue

        private enum CodingKeys: String, CodingKey {
            case query, submit, run, extract, facts, reset, cancel, stream, approve, handlers, expect
            case queryHex = "query_hex"
            case minConfidence = "min_confidence"
            case maxSteps = "max_steps"
            case maxNewTokens = "max_new_tokens"
        }
    }
}

/// A string, or the `$repeat` or `$join` that builds one.
struct BuiltString: Decodable {
    let text: String

    init(from decoder: any Decoder) throws {
        text = try #require(NeedleValue(from: decoder).built)
    }
}

extension NeedleValue {
    var built: String? {
        if let parts = self["$join"]?.array { return parts.compactMap(\.built).joined() }
        guard let recipe = self["$repeat"]?.array, let text = recipe[0].string, let count = recipe[1].integer else {
            return string
        }
        guard text.contains("$n") else { return String(repeating: text, count: Int(count)) }
        return (0..<count).map { text.replacingOccurrences(of: "$n", with: String($0)) }.joined()
    }

    /// A line for each way in which `actual` fails to match this expectation.
    func differences(from actual: NeedleValue, at path: String = "outcome", exact: Bool = false) -> [String] {
        if let inner = self["$exact"] {
            return inner.differences(from: actual, at: path, exact: true)
        }
        if let wanted = object, let given = actual.object, !wanted.keys.contains(where: { $0.hasPrefix("$") }) {
            let extra = exact ? given.keys.filter { wanted[$0] == nil }.map { "\(path).\($0) is unexpected" } : []
            let wrong: [String] = wanted.flatMap { key, member -> [String] in
                guard let value = given[key] else { return ["\(path).\(key) is missing"] }
                return member.differences(from: value, at: "\(path).\(key)", exact: exact)
            }
            return wrong + extra
        }
        if let wanted = array, let given = actual.array, wanted.count == given.count {
            return wanted.indices.flatMap {
                wanted[$0].differences(from: given[$0], at: "\(path)[\($0)]", exact: exact)
            }
        }
        return fits(actual, exact: exact) ? [] : ["\(path): expected \(self), got \(actual)"]
    }

    private func fits(_ actual: NeedleValue, exact: Bool) -> Bool {
        if let options = self["$any"]?.array {
            return options.contains { $0.differences(from: actual, exact: exact).isEmpty }
        }
        if let part = self["$contains"]?.string, let text = actual.string {
            return part.isEmpty || text.range(of: part, options: .literal) != nil
        }
        if let ends = self["$between"]?.array?.compactMap(\.number), let number = actual.number {
            return (ends[0]...ends[1]).contains(number)
        }
        if let wanted = built, let text = actual.string {
            return wanted.utf8.elementsEqual(text.utf8)  // `==` would take "é" for "e" and an accent.
        }
        return self == actual
    }
}
