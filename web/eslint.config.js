import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config(js.configs.recommended, typescript.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "max-lines": ["error", 450],
    // What a person typed or brought is never markup.
    "no-restricted-syntax": [
      "error",
      ":matches(Identifier, JSXIdentifier)[name=/^(innerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/]",
    ],
  },
});
