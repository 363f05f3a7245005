package io.flowstamp.servers.extensions;

import io.flowstamp.servers.SecureNifi;
import org.apache.nifi.authentication.AuthenticationResponse;
import org.apache.nifi.authentication.LoginCredentials;
import org.apache.nifi.authentication.LoginIdentityProvider;
import org.apache.nifi.authentication.LoginIdentityProviderConfigurationContext;
import org.apache.nifi.authentication.LoginIdentityProviderInitializationContext;
import org.apache.nifi.authentication.exception.InvalidLoginCredentialsException;

/** Runs inside the {@link SecureNifi}, and lets in any user who knows its password. */
public final class OnePasswordLogin implements LoginIdentityProvider {
  @Override
  public AuthenticationResponse authenticate(LoginCredentials credentials) {
    if (!SecureNifi.PASSWORD.equals(credentials.getPassword())) {
      throw new InvalidLoginCredentialsException("wrong password");
    }
    String user = credentials.getUsername();
    return new AuthenticationResponse("CN=" + user, user, 3_600_000, "test");
  }

  @Override
  public void initialize(LoginIdentityProviderInitializationContext context) {}

  @Override
  public void onConfigured(LoginIdentityProviderConfigurationContext context) {}

  @Override
  public void preDestruction() {}
}
