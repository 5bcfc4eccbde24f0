import Foundation
import Needle
import Testing

@Suite struct ToolTests {
    @Test func aRunPicksTheToolAndDecodesItsArguments() async throws {
        struct Setting: Codable {
            enum Speed: String, Codable, CaseIterable { case low, medium, high }
            let speed: Speed
            let room: String?
        }
        let fan = TestTool(
            name: "set_fan_speed", description: "Set the speed of the fan.",
            parameters: ["speed": .choice(of: Setting.Speed.self), "room": .string().optional]
        ) { (setting: Setting) in setting }
        let response = try await NeedleAgent(tools: [weather(), fan]).run("set the fan speed to high", minConfidence: 0)
        #expect(response.type == .respond)
        #expect(response.results == [["speed": "high"]])
    }

    @Test(arguments: [3, 9_007_199_254_740_993, UInt64.max])
    func anIntegerKeepsEveryBit(id: UInt64) async throws {
        let track = TestTool(name: "track_order", description: "Track an order.", parameters: ["order_id": .integer()])
        {
            (order: [String: UInt64]) in order
        }
        let agent = try await NeedleAgent(tools: [track])
        let results = try await agent.run("track order \(id)", minConfidence: 0).results
        #expect(results?.first?.description == #"{"order_id":\#(id)}"#)
    }

    @Test func aResultSurvivesTheRoundTrip() async throws {
        let value: NeedleValue = [
            "text": "Zoë \u{0} e\u{301} 🦊 \"/\\", "most": .unsigned(.max), "least": .integer(.min), "part": 0.1,
            "rest": [true, .null, [:], []],
        ]
        let tool = TestTool(name: "get_weather", description: "", parameters: ["city": .string()]) { (_: Place) in value
        }
        #expect(try await NeedleAgent(tools: [tool]).run(request(for: "Oslo"), minConfidence: 0).results == [value])
    }

    @Test(arguments: [("2027-03-10", 0, 0), ("2027-03-10T09:30:00", 9, 30)])
    func aDateWithNoOffsetIsLocal(text: String, hour: Int, minute: Int) throws {
        let parts = DateComponents(year: 2027, month: 3, day: 10, hour: hour, minute: minute)
        #expect(try date(text) == Calendar(identifier: .gregorian).date(from: parts))
    }

    @Test func aDateKeepsItsOffset() throws {
        #expect(try date("1970-01-01T02:00:00+01:00").timeIntervalSince1970 == 3600)
        #expect(try date("1970-01-01T00:00:01.500Z").timeIntervalSince1970 == 1.5)
        #expect(throws: DecodingError.self) { try date("tomorrow") }
    }

    @Test func aBoundIsEnforced() async throws {
        let volume = TestTool(
            name: "set_volume", description: "Set the speaker volume.",
            parameters: ["level": .integer(minimum: 0, maximum: 100)]
        ) { (arguments: NeedleValue) in arguments }
        let response = try await NeedleAgent(tools: [volume]).complete("set the volume to 250")
        #expect(response.withheld.map(\.reason) == [.invalidArgument])
    }

    /// The core names a keyword in its error only if that keyword reached it.
    @Test(arguments: [
        (NeedleSchema.integer(minimum: 2, maximum: 1), "minimum"),
        (.integer(multipleOf: 0), "multipleOf"),
        (.number(minimum: 2.5, maximum: 1.5), "minimum"),
        (.number(multipleOf: 0), "multipleOf"),
        (.number(maximum: .infinity), "not finite"),
        (.string(pattern: "[a-"), "pattern"),
        (.string(minLength: 2, maxLength: 1), "minLength"),
        (.choice(of: []), "enum"),
        (.array(of: .boolean(), minItems: 2, maxItems: 1), "minItems"),
        (.array(of: ["in\"ner": .json(#"{"type": "colour"}"#)]), "colour"),
    ])
    func aBadSchemaIsRefused(schema: NeedleSchema, word: String) async throws {
        let tool = TestTool(name: "paint", description: "", parameters: ["shade": schema]) { (place: Place) in place }
        guard case .invalidSchema(let message) = await needleError({ try await NeedleAgent(tools: [tool]) }) else {
            Issue.record("the schema was not refused")
            return
        }
        #expect(message.contains("paint") && message.contains(word), "\(message)")
    }

    @Test func aRepeatedNameIsRefused() async {
        let error = await needleError { try await NeedleAgent(tools: [weather(), weather()]) }
        #expect(error?.errorDescription?.contains("get_weather") == true)
    }

    @Test func argumentsThatDoNotDecodeBecomeAnErrorResult() async throws {
        let tool = TestTool(name: "get_weather", description: "", parameters: ["city": .string()]) {
            (arguments: [String: Int]) in arguments
        }
        let response = try await NeedleAgent(tools: [tool]).run(request(for: "Oslo"), minConfidence: 0)
        #expect(response.results?.first?["error"]?.string?.contains("city") == true)
    }

    @Test func aMissingHandlerBecomesAnErrorResult() async throws {
        let agent = try await NeedleAgent(
            toolsJSON: #"{"name": "get_weather", "parameters": {"city": {"type": "str"}}}"#)
        let response = try await agent.run(request(for: "Oslo"), minConfidence: 0)
        #expect(response.results == [["error": "the tool \"get_weather\" has no handler"]])
    }

    @Test func approvalIsNeededAndMayThrow() async throws {
        var tool = weather { Issue.record("the tool was executed") }
        tool.needsApproval = true
        let agent = try await NeedleAgent(tools: [tool])
        #expect(try await agent.run(request(for: "Oslo"), minConfidence: 0).withheld.map(\.reason) == [.declined])
        await #expect(throws: Failure("no screen")) {
            try await agent.run(request(for: "Madrid"), minConfidence: 0) { _ in throw Failure("no screen") }
        }
        #expect(try await agent.complete(request(for: "Rome")).functionCalls == calls(for: "Rome"))
    }

    @Test func aToolThatAllowsTextAsksForProse() async throws {
        var tool = weather()
        tool.allowsText = true
        let agent = try await NeedleAgent(tools: [tool])
        #expect(try await agent.complete(request(for: "Oslo")).type == .call)
        #expect(try await agent.submit(["sky": "clear"]).errorCode == .noGenerator)
    }

    @Test func aRecordIsTyped() async throws {
        struct Contact: Decodable, Equatable {
            let name, email: String
        }
        let extractor = try await NeedleExtractor(
            Contact.self, description: "A person's contact details.",
            schema: ["name": .string(), "email": .string(format: "email")])
        let contact = try await extractor.extract(from: "My name is Daniel Okafor and my email is daniel@example.org.")
        #expect(contact == Contact(name: "Daniel Okafor", email: "daniel@example.org"))
        let error = await needleError { try await extractor.extract(from: String(repeating: "a", count: 65537)) }
        #expect(error == .extractionFailed(.inputTooLarge, "the request is longer than 64 KB"))
    }

    private func date(_ text: String) throws -> Date {
        try #require(NeedleCall(name: "book", arguments: ["at": .string(text)]).decode([String: Date].self)["at"])
    }
}
