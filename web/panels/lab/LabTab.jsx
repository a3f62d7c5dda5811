import { screen } from "../../app/store.js";
import { Welcome } from "../welcome/Welcome.jsx";
import { Attention } from "./Attention.jsx";
import { Corpus } from "./Corpus.jsx";
import { Generate } from "./Generate.jsx";
import { GradientCheck } from "./GradientCheck.jsx";
import { Interventions } from "./Interventions.jsx";
import { NextCharacter } from "./NextCharacter.jsx";
import { OwnProblem } from "./OwnProblem.jsx";
import { Prompt } from "./Prompt.jsx";
import { TestText } from "./TestText.jsx";
import { Training } from "./Training.jsx";

export function LabTab() {
  const { asked_with: askedWith, example } = screen.value.source;
  return (
    <>
      <Welcome />
      <div class="stack">
        <div class="first-screen">
          <Prompt />
          <Attention />
          <NextCharacter />
          <Training />
          <Interventions />
        </div>
        {askedWith === "problem" ? <OwnProblem key={example} /> : <Generate />}
        <Corpus />
        <TestText />
        <GradientCheck />
      </div>
    </>
  );
}
