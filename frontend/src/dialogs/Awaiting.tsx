import { Loader } from "@mantine/core";

/** Stands in for an answer that has not come, or says why it will not. */
export const Awaiting = ({ label, failure }: { label: string; failure?: string }) =>
  failure ? <p className="problem">{failure}</p> : <Loader size="sm" aria-label={label} />;
