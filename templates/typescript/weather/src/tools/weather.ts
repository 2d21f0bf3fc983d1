import * as z from "zod";
import { ToolError } from "../errors.ts";
import { defineTool } from "../tool.ts";

const FORECASTS = [
  { city: "San Francisco", condition: "Foggy", fahrenheit: 58 },
  { city: "New York", condition: "Sunny", fahrenheit: 72 },
  { city: "Tokyo", condition: "Rain", fahrenheit: 65 },
];

const Units = z.enum(["F", "C"]);

export const weather = defineTool({
  name: "weather",
  title: "Weather",
  description:
    "Get a city's weather from fixed sample data, not a live forecast. " +
    "Use it to try this server. It knows only San Francisco, New York and Tokyo.",
  inputSchema: z.object({
    city: z.string().describe("The city's name, in any letter case"),
    units: Units.default("F").describe("F for Fahrenheit or C for Celsius"),
  }),
  outputSchema: z.object({
    city: z.string(),
    condition: z.string(),
    temperature: z.number(),
    units: Units,
  }),
  annotations: { readOnlyHint: true, openWorldHint: false },
  run({ city, units }) {
    const wanted = city.trim().replace(/\s+/g, " ").toLowerCase();
    const forecast = FORECASTS.find((known) => known.city.toLowerCase() === wanted);
    if (!forecast) throw new ToolError(`No forecast available for ${city}`);
    const { condition, fahrenheit } = forecast;
    const temperature = units === "F" ? fahrenheit : Math.round(((fahrenheit - 32) * 5) / 9);
    return { city: forecast.city, condition, temperature, units };
  },
  toText: ({ city, condition, temperature, units }) =>
    `${city}: ${condition}, ${temperature}${units}`,
});
